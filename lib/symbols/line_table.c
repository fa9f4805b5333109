// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/line_table.h"

#include <dwarf.h>

/* All reads past the end give zeros and leave nothing to read, so that loops end. */
static const u8 *take(struct byte_range *bytes, u64 size)
{
	const u8 *start = bytes->at;
	bool fits = size <= (size_t)(bytes->end - start);

	bytes->at = fits ? start + size : bytes->end;
	return fits ? start : NULL;
}

static u64 take_number(struct line_table *table, u64 size)
{
	const u8 *bytes = take(&table->rest, size);
	u64 value = 0;

	for (u64 i = 0; bytes && i < size; i++)
		value = value << 8 | bytes[table->sections->big_endian ? i : size - 1 - i];
	return value;
}

static u64 take_leb128(struct byte_range *bytes, bool is_signed)
{
	u64 value = 0;

	for (u64 shift = 0; bytes->at < bytes->end;) {
		u8 byte = *bytes->at++;

		if (shift < 64)
			value |= (u64)(byte & 0x7f) << shift;
		shift += 7;
		if (!(byte & 0x80))
			return is_signed && (byte & 0x40) && shift < 64 ? value | ~0ULL << shift :
									  value;
	}
	return 0;
}

static const char *take_string(struct byte_range *bytes)
{
	size_t left = bytes->end - bytes->at;
	const char *text = (const char *)bytes->at;

	return left && take(bytes, strnlen(text, left) + 1) ? text : "";
}

/* It does not look for the end, since any number of paths may be one long string. */
static const char *string_at(struct byte_range section, u64 offset)
{
	return offset < (size_t)(section.end - section.at) && !section.end[-1] ?
		       (const char *)section.at + offset :
		       "";
}

/* Reads the table up to @size bytes from here, and no further. */
static void limit(struct byte_range *bytes, u64 size)
{
	if (size < (size_t)(bytes->end - bytes->at))
		bytes->end = bytes->at + size;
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
		text = string_at(table->sections->line_str, take_number(table, table->offset_size));
		break;
	case DW_FORM_strp:
		text = string_at(table->sections->str, take_number(table, table->offset_size));
		break;
	case DW_FORM_udata:
		number = take_leb128(&table->rest, false);
		break;
	case DW_FORM_data1:
	case DW_FORM_data2:
		number = take_number(table, form == DW_FORM_data1 ? 1 : 2);
		break;
	case DW_FORM_data4:
	case DW_FORM_data8:
		take(&table->rest, form == DW_FORM_data4 ? 4 : 8);
		break;
	case DW_FORM_data16:
		bytes = take(&table->rest, 16);
		break;
	case DW_FORM_block:
		take(&table->rest, take_leb128(&table->rest, false));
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
		fields[i][0] = take_leb128(&table->rest, false);
		fields[i][1] = take_leb128(&table->rest, false);
	}
	for (u64 nr = take_leb128(&table->rest, false);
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
			path.directory = take_leb128(&table->rest, false);
			take_leb128(&table->rest, false); /* time */
			take_leb128(&table->rest, false); /* size */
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
	take(&table->rest, offset);

	u64 size = take_number(table, 4);

	table->offset_size = size == UINT32_MAX ? 8 : 4;
	if (table->offset_size == 8)
		size = take_number(table, 8);
	limit(&table->rest, size);
	table->size = table->rest.end - table->rest.at;

	u64 version = take_number(table, 2);

	take(&table->rest, version >= 5 ? 2 : 0); /* the sizes of addresses and segments */
	size = take_number(table, table->offset_size);

	struct byte_range program = table->rest;

	take(&program, size);
	limit(&table->rest, size);
	table->address_step = take_number(table, 1);
	take(&table->rest, version >= 4 ? 2 : 1); /* for VLIW; the first value of is_stmt */
	table->line_base = (int)(take_number(table, 1) ^ 0x80) - 0x80;
	table->line_range = take_number(table, 1);
	table->opcode_base = take_number(table, 1);
	table->operand_counts = take(&table->rest, table->opcode_base - 1ULL);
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
	u64 size = take_leb128(&table->rest, false), opcode = size ? take_number(table, 1) : 0;

	if (opcode == DW_LNE_set_address)
		table->row.address = take_number(table, size - 1);
	else if (size)
		take(&table->rest, size - 1);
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
			row->address += take_leb128(&table->rest, false) * table->address_step;
			break;
		case DW_LNS_advance_line:
			row->line += take_leb128(&table->rest, true);
			break;
		case DW_LNS_set_file:
			row->file = take_leb128(&table->rest, false);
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
				take_leb128(&table->rest, false);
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
