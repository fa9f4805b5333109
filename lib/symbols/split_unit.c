// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/split_unit.h"

#include <dwarf.h>

#include "elf/sections.h"
#include "symbols/die_name.h"
#include "symbols/search.h"

/* A package's index, as 32-bit words: a header, 64-bit ids, their rows, and then the columns. */
enum {
	INDEX_NR_COLUMNS = 1,
	INDEX_NR_UNITS,
	INDEX_NR_SLOTS,
	INDEX_IDS
};

#define MAX_COLUMNS 8

/* What a unit is read from. Names may lead to type units, which a package indexes apart. */
static const char *const kinds[] = {
	"cu_index",	   "tu_index", "info.dwo",  "abbrev.dwo", "rnglists.dwo",
	"str_offsets.dwo", "str.dwo",  "types.dwo", NULL,
};

static const char *kind_of_column(const struct split_unit *unit, u32 column)
{
	switch (column) {
	case DW_SECT_INFO:
		return "info.dwo";
	case DW_SECT_ABBREV:
		return "abbrev.dwo";
	case DW_SECT_STR_OFFSETS:
		return "str_offsets.dwo";
	case DW_SECT_RNGLISTS:
		return unit->version < 5 ? NULL : "rnglists.dwo";
	default:
		return NULL;
	}
}

static u64 word(const struct split_unit *unit, struct byte_range index, u64 at)
{
	return byte_range__number_at(index, at * 4, 4, unit->big_endian);
}

/* Rows count from 1. Returns 0 if the unit is not there. */
static u64 find_row(const struct split_unit *unit, struct byte_range index)
{
	u64 nr_slots = word(unit, index, INDEX_NR_SLOTS), slot = unit->id;

	for (u64 i = 0; i < nr_slots && i < byte_range__size(index); i++) {
		slot &= nr_slots - 1;

		u64 row = word(unit, index, INDEX_IDS + 2 * nr_slots + slot);

		if (!row || byte_range__number_at(index, 4 * (INDEX_IDS + 2 * slot), 8,
						  unit->big_endian) == unit->id)
			return row;
		slot += unit->id >> 32 | 1;
	}
	return 0;
}

/* Cuts the sections of a package down to the unit's parts, which makes it a .dwo file. */
static bool select_parts(const struct split_unit *unit, Elf *elf, struct byte_range index)
{
	u64 nr_columns = word(unit, index, INDEX_NR_COLUMNS), row = find_row(unit, index);
	u64 columns = INDEX_IDS + 3 * word(unit, index, INDEX_NR_SLOTS);

	if (!row || nr_columns > MAX_COLUMNS)
		return false;
	for (u64 i = 0; i < nr_columns; i++) {
		const char *kind = kind_of_column(unit, word(unit, index, columns + i));
		u64 offset = columns + row * nr_columns + i;
		u64 size = offset + word(unit, index, INDEX_NR_UNITS) * nr_columns;

		if (kind)
			debug_sections__narrow(elf, kind, word(unit, index, offset),
					       word(unit, index, size));
	}
	debug_sections__narrow(elf, "types.dwo", 0, 0);
	debug_sections__narrow(elf, "cu_index", 0, 0);
	debug_sections__narrow(elf, "tu_index", 0, 0);
	return true;
}

static int find_top(Dwarf *dwarf, void *context)
{
	struct split_unit *unit = context;
	u64 id;
	u8 type;

	for (Dwarf_CU *cu = NULL;
	     !dwarf_get_units(dwarf, cu, &cu, NULL, &type, &unit->top, NULL);) {
		if (type == DW_UT_split_compile &&
		    !dwarf_cu_info(cu, NULL, NULL, NULL, NULL, &id, NULL, NULL) && id == unit->id)
			return 0;
	}
	return -ENOENT;
}

static int open_unit(struct split_unit *unit, Elf *elf)
{
	int err = debug_sections__has_link(elf) ?
			  -ENOENT :
			  debug_sections__prepare(elf, kinds, &unit->inflated);

	if (err)
		return err;

	struct byte_range index = debug_sections__bytes(elf, "cu_index");

	if (index.at && !select_parts(unit, elf, index))
		return -ENOENT;
	unit->dies = debug_sections__bytes(elf, "info.dwo");
	return dwarf__begin(elf, &unit->dwarf) ?: dwarf__read(unit->dwarf, find_top, unit);
}

static void close_unit(struct split_unit *unit)
{
	dwarf_end(unit->dwarf);
	unit->dwarf = NULL;
	inflated__exit(&unit->inflated);
}

static int holds_unit(const struct search *search, Elf *elf)
{
	int err = open_unit(search->context, elf);

	if (err)
		close_unit(search->context);
	return err;
}

static void try_places(struct search *search, const struct debug_info *info, const char *directory,
		       const char *name)
{
	const char *path = info->ref->path, *file = basename(path);
	int length = path__undeleted_length(path), dir = (int)(file - path);

	if (name[0] == '/')
		search__try_roots(search, "%s", name);
	else if (directory && directory[0] == '/')
		search__try_roots(search, "%s/%s", directory, name);
	else if (directory)
		search__try(search, "%s/%s", directory, name);
	search__try_roots(search, "%.*s.dwp", length, path);
	search__try_roots(search, DEBUG_DIR "%.*s.dwp", length, path);
	search__try(search, "%s.dwp", info->path);
	search__try_roots(search, "%.*s%s", dir, path, name);
	search__try_roots(search, "%.*s%s", dir, path, basename(name));
	search__try_debug_dirs_for(search, basename(name));
	search__try_debug_dirs_for(search, ".dwp");
}

int split_unit__init(struct split_unit *unit, const struct debug_info *info, Dwarf_Die *skeleton)
{
	const char *name =
		die__string(skeleton, DW_AT_dwo_name) ?: die__string(skeleton, DW_AT_GNU_dwo_name);
	struct search search;

	*unit = (struct split_unit){ .big_endian = info->lines.big_endian };
	if (!name)
		return 0;
	/* Given a place for the split unit's DIE, libdw would go and open it. */
	if (dwarf_cu_info(skeleton->cu, &unit->version, NULL, NULL, NULL, &unit->id,
			  &unit->address_size, &unit->offset_size))
		return -ENOENT;
	/* The unit's own id vouches for a file, as a build id would. */
	search__init(&search, &unit->file, info->paths, "0", info->ref->pid);
	search.build_id[0] = 0;
	search.suits = holds_unit;
	search.context = unit;
	try_places(&search, info, die__string(skeleton, DW_AT_comp_dir), name);
	if (search.result)
		return search.result;
	dwarf_lowpc(skeleton, &unit->base_address);
	unit->addresses = byte_range__from(
		info->addresses,
		die__number(skeleton, unit->version < 5 ? DW_AT_GNU_addr_base : DW_AT_addr_base,
			    0));
	unit->ranges = unit->version < 5 ?
			       byte_range__from(info->range_lists,
						die__number(skeleton, DW_AT_GNU_ranges_base, 0)) :
			       debug_sections__bytes(unit->file.elf, "rnglists.dwo");
	return 0;
}

void split_unit__exit(struct split_unit *unit)
{
	close_unit(unit);
	elf_file__close(&unit->file);
}
