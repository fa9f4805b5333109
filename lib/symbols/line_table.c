// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/line_table.h"

#include <dwarf.h>

static u64 take_number(struct line_table *table, u64 size)
{
	return byte_range__number(&table->rest, size, table->sections->big_endian);
}

static const char *take_string(struct byte_range *bytes)
{
	size_t left = byte_range__size(*bytes);
	const char *text = (const char *)bytes->at;

	return left && byte_range__take(bytes, strnlen(text, left) + 1) ? text : "";
}

/* One field of a DWARF 5 path. */
static void take_field(struct line_table *table, u64 content, u64 form, struct line_path *path)
{
	const char *text = "";
	const u8 *bytes = NULL;
	u64 number = 0;

	switch (form) {
	case DW_FORM_string:
		text = take_string(&table->rest);
		break;
	case DW_FORM_line_strp:
		text = byte_range__string_at(table->sections->line_str,
					     take_number(table, table->offset_size));
		break;
	case DW_FORM_strp:
		text = byte_range__string_at(table->sections->str,
					     take_number(table, table->offset_size));
		break;
	case DW_FORM_udata:
		number = byte_range__leb128(&table->rest, false);
		break;
	case DW_FORM_data1:
	case DW_FORM_data2:
		number = take_number(table, form == DW_FORM_data1 ? 1 : 2);
		break;
	case DW_FORM_data4:
	case DW_FORM_data8:
		byte_range__take(&table->rest, form == DW_FORM_data4 ? 4 : 8);
		break;
	case DW_FORM_data16:
		bytes = byte_range__take(&table->rest, 16);
		break;
	case DW_FORM_block:
		byte_range__take(&table->rest, byte_range__leb128(&table->rest, false));
		break;
	default:
		table->rest.at = table->rest.end;
	}
	if (content == DW_LNCT_path)
		path->name = text;
	else if (content == DW_LNCT_directory_index)
		path->directory = number;
	else if (content == DW_LNCT_MD5)
		path->md5 = bytes;
}

static int take_paths(struct line_table *table, line_path_list *list)
{
	u64 nr_fields = take_number(table, 1), fields[UINT8_MAX][2];

	for (u64 i = 0; i < nr_fields; i++) {
		fields[i][0] = byte_range__leb128(&table->rest, false);
		fields[i][1] = byte_range__leb128(&table->rest, false);
	}
	for (u64 nr = byte_range__leb128(&table->rest, false);
	     nr && nr_fields && table->rest.at < table->rest.end; nr--) {
		struct line_path path = { .name = "" };

		for (u64 i = 0; i < nr_fields; i++)
			take_field(table, fields[i][0], fields[i][1], &path);
		if (array__push(list, path) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Before DWARF 5, both lists count from 1. */
static int take_old_paths(struct line_table *table, line_path_list *list)
{
	struct line_path path = { .name = "" };

	do {
		if (array__push(list, path) < 0)
			return -ENOMEM;
		path.name = take_string(&table->rest);
		if (*path.name && list == &table->files) {
			path.directory = byte_range__leb128(&table->rest, false);
			byte_range__leb128(&table->rest, false); /* time */
			byte_range__leb128(&table->rest, false); /* size */
		}
	} while (*path.name);
	return 0;
}

int line_table__open(struct line_table *table, const struct line_sections *sections, u64 offset)
{
	table->sections = sections;
	table->size = table->directories.nr = table->files.nr = 0;
	table->row.ends_sequence = true;
	table->rest = sections->line;
	if (!table->rest.at)
		return 0;
	byte_range__take(&table->rest, offset);

	u64 size = take_number(table, 4);

	table->offset_size = size == UINT32_MAX ? 8 : 4;
	if (table->offset_size == 8)
		size = take_number(table, 8);
	byte_range__limit(&table->rest, size);
	table->size = table->rest.end - table->rest.at;

	u64 version = take_number(table, 2);

	byte_range__take(&table->rest,
			 version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
	size = take_number(table, table->offset_size);

	struct byte_range program = table->rest;

	byte_range__take(&program, size);
	byte_range__limit(&table->rest, size);
	table->address_step = take_number(table, 1);
	byte_range__take(&table->rest,
			 version >= 4 ? 2 : 1); /* for VLIW; the first value of is_stmt */
	table->line_base = (int)(take_number(table, 1) ^ 0x80) - 0x80;
	table->line_range = take_number(table, 1);
	table->opcode_base = take_number(table, 1);
	table->operand_counts = byte_range__take(&table->rest, table->opcode_base - 1ULL);
	if (version < 2 || version > 5 || !table->line_range || !table->operand_counts) {
		table->rest.at = table->rest.end;
		return 0;
	}

	int (*take_list)(struct line_table *, line_path_list *) =
		version >= 5 ? take_paths : take_old_paths;
	int err = take_list(table, &table->directories) ?: take_list(table, &table->files);

	table->rest = program;
	return err;
}

static void run_extended(struct line_table *table)
{
	u64 size = byte_range__leb128(&table->rest, false),
	    opcode = size ? take_number(table, 1) : 0;

	if (opcode == DW_LNE_set_address)
		table->row.address = take_number(table, size - 1);
	else if (size)
		byte_range__take(&table->rest, size - 1);
	table->row.ends_sequence = opcode == DW_LNE_end_sequence;
}

bool line_table__next(struct line_table *table)
{
	struct line_row *row = &table->row;

	if (row->ends_sequence)
		*row = (struct line_row){ .file = 1, .line = 1 };
	while (table->rest.at < table->rest.end) {
		u32 opcode = *table->rest.at++, base = table->opcode_base;

		if (opcode >= base) {
			row->address +=
				(u64)((opcode - base) / table->line_range) * table->address_step;
			row->line += table->line_base + (opcode - base) % table->line_range;
			return true;
		}
		switch (opcode) {
		case 0:
			run_extended(table);
			if (row->ends_sequence)
				return true;
			break;
		case DW_LNS_copy:
			return true;
		case DW_LNS_advance_pc:
			row->address +=
				byte_range__leb128(&table->rest, false) * table->address_step;
			break;
		case DW_LNS_advance_line:
			row->line += byte_range__leb128(&table->rest, true);
			break;
		case DW_LNS_set_file:
			row->file = byte_range__leb128(&table->rest, false);
			break;
		case DW_LNS_const_add_pc:
			row->address +=
				(u64)((255 - base) / table->line_range) * table->address_step;
			break;
		case DW_LNS_fixed_advance_pc:
			row->address += take_number(table, 2);
			break;
		default:
			for (u8 nr = table->operand_counts[opcode - 1]; nr; nr--)
				byte_range__leb128(&table->rest, false);
		}
	}
	return false;
}

/* Appends the parts of @path that say something. ".." stays, since it may follow a link. */
static void put_parts(struct outbuf *out, size_t start, const char *path)
{
	if (path[0] == '/') {
		out->length = start;
		outbuf__putc(out, '/');
	}
	for (size_t length; *path && !out->error; path += length + (path[length] == '/')) {
		length = strcspn(path, "/");
		if (!length || (length == 1 && path[0] == '.'))
			continue;
		if (out->length > start && out->data[out->length - 1] != '/')
			outbuf__putc(out, '/');
		outbuf__write(out, path, length);
	}
}

void line_table__put_path(const struct line_table *table, u32 file, const char *directory,
			  struct outbuf *out)
{
	const struct line_path *path = &table->files.at[file];
	const char *home = path->directory < table->directories.nr ?
				   table->directories.at[path->directory].name :
				   "";
	size_t start = out->length;

	if (!*path->name)
		return;
	/* In DWARF 5 the first directory is the unit's own. */
	if (directory && (path->directory || !*home))
		put_parts(out, start, directory);
	put_parts(out, start, home);
	put_parts(out, start, path->name);
}

void line_table__exit(struct line_table *table)
{
	array__exit(&table->directories);
	array__exit(&table->files);
}
