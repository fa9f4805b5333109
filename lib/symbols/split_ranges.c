// SPDX-License-Identifier: GPL-2.0-only
/* The addresses of a split unit's DIEs: DWARF 5's range lists, and GNU's for DWARF 4. */
#include <dwarf.h>

#include "symbols/split_unit.h"

static u64 take_address(const struct split_unit *unit, struct byte_range *bytes)
{
	return byte_range__number(bytes, unit->address_size, unit->big_endian);
}

static u64 take_indexed_address(const struct split_unit *unit, struct byte_range *bytes)
{
	u64 index = byte_range__leb128(bytes, false);

	return byte_range__number_at(unit->addresses, index * unit->address_size,
				     unit->address_size, unit->big_endian);
}

static struct byte_range value_of(const struct split_unit *unit, const Dwarf_Attribute *attribute)
{
	return byte_range__from(unit->dies, attribute->valp - unit->dies.at);
}

/* Returns whether @attribute is an address. */
static bool read_address(const struct split_unit *unit, Dwarf_Attribute *attribute, u64 *address)
{
	struct byte_range value = value_of(unit, attribute);

	if (attribute->form != DW_FORM_addrx && attribute->form != DW_FORM_GNU_addr_index)
		return false;
	*address = take_indexed_address(unit, &value);
	return true;
}

static bool read_only_range(const struct split_unit *unit, Dwarf_Die *die,
			    struct range_cursor *cursor)
{
	Dwarf_Attribute low, high;
	Dwarf_Word size;

	if (!dwarf_attr(die, DW_AT_low_pc, &low) || !dwarf_attr(die, DW_AT_high_pc, &high) ||
	    !read_address(unit, &low, &cursor->start))
		return false;
	if (read_address(unit, &high, &cursor->end))
		return true;
	if (dwarf_formudata(&high, &size))
		return false;
	cursor->end = cursor->start + size;
	return true;
}

static struct byte_range find_list(const struct split_unit *unit, Dwarf_Attribute *attribute)
{
	struct byte_range value = value_of(unit, attribute);

	if (attribute->form != DW_FORM_rnglistx)
		return byte_range__from(unit->ranges, byte_range__number(&value, unit->offset_size,
									 unit->big_endian));

	/* A table of offsets follows the header. */
	struct byte_range table = byte_range__from(unit->ranges, unit->offset_size == 4 ? 12 : 20);
	u64 row = byte_range__leb128(&value, false) * unit->offset_size;

	return byte_range__from(
		table, byte_range__number_at(table, row, unit->offset_size, unit->big_endian));
}

static void set_range(struct range_cursor *cursor, u64 start, u64 end)
{
	cursor->start = start;
	cursor->end = end;
}

/* In both versions, an entry that only sets the base gives an empty range. */
static bool take_entry_4(const struct split_unit *unit, struct range_cursor *cursor)
{
	u64 first = take_address(unit, &cursor->list), second = take_address(unit, &cursor->list);

	if (first == (unit->address_size == 4 ? UINT32_MAX : UINT64_MAX))
		cursor->base = second;
	else
		set_range(cursor, cursor->base + first, cursor->base + second);
	return first || second;
}

static bool take_entry_5(const struct split_unit *unit, struct range_cursor *cursor)
{
	struct byte_range *list = &cursor->list;
	u64 start;

	switch (byte_range__number(list, 1, false)) {
	case DW_RLE_base_addressx:
		cursor->base = take_indexed_address(unit, list);
		return true;
	case DW_RLE_startx_endx:
		start = take_indexed_address(unit, list);
		set_range(cursor, start, take_indexed_address(unit, list));
		return true;
	case DW_RLE_startx_length:
		start = take_indexed_address(unit, list);
		set_range(cursor, start, start + byte_range__leb128(list, false));
		return true;
	case DW_RLE_offset_pair:
		start = cursor->base + byte_range__leb128(list, false);
		set_range(cursor, start, cursor->base + byte_range__leb128(list, false));
		return true;
	default: /* the end; the other kinds hold addresses, which no linker has put in this file */
		return false;
	}
}

bool split_unit__next_range(const struct split_unit *unit, Dwarf_Die *die,
			    struct range_cursor *cursor)
{
	Dwarf_Attribute attribute;

	if (!unit->dwarf) {
		cursor->at =
			dwarf_ranges(die, cursor->at, &cursor->base, &cursor->start, &cursor->end);
		return cursor->at > 0;
	}
	if (!cursor->at++) {
		if (!dwarf_attr(die, DW_AT_ranges, &attribute))
			return read_only_range(unit, die, cursor);
		cursor->list = find_list(unit, &attribute);
		cursor->base = unit->base_address;
	}
	set_range(cursor, 0, 0);
	return unit->version < 5 ? take_entry_4(unit, cursor) : take_entry_5(unit, cursor);
}
