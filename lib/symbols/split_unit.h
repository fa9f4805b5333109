/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A unit of -gsplit-dwarf, in its .dwo file or in a .dwp package. libdw finds neither one that
 * was moved nor, before 0.191, a package, and opens what it finds with no care. So it is shown
 * the unit alone. It then cannot tell addresses, which stay in the program: those are read here.
 */
#ifndef FLAME_SYMBOLS_SPLIT_UNIT_H
#define FLAME_SYMBOLS_SPLIT_UNIT_H

#include "symbols/debug_info.h"

struct split_unit {
	Dwarf *dwarf; /* NULL if none is open */
	Dwarf_Die top;

	struct elf_file file;
	struct inflated inflated;
	u64 id, base_address;
	Dwarf_Half version;
	u8 address_size, offset_size;
	bool big_endian;
	struct byte_range dies, addresses, ranges;
};

/* Goes through the addresses of a DIE. */
struct range_cursor {
	u64 start, end;
	ptrdiff_t at; /* 0 at first */
	u64 base;
	struct byte_range list;
};

/*
 * For the top DIE of a unit of @info. Returns 0, also if that is no skeleton, with nothing open;
 * -ENOENT; -EFBIG if the file would inflate too far; or -ENOMEM. The exit is safe after each.
 */
int split_unit__init(struct split_unit *unit, const struct debug_info *info, Dwarf_Die *skeleton);
void split_unit__exit(struct split_unit *unit);

/* Steps @cursor, which starts as zeros. @die is of @unit, or of any other if none is open. */
bool split_unit__next_range(const struct split_unit *unit, Dwarf_Die *die,
			    struct range_cursor *cursor);

#endif
