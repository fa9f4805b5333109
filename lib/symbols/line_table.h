/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads the line table of one unit, row by row. libdw stores and sorts all rows
 * first, which takes longer than all else we do, and mixes the rows of code that
 * the linker discarded with those of the code at the same low addresses.
 */
#ifndef FLAME_SYMBOLS_LINE_TABLE_H
#define FLAME_SYMBOLS_LINE_TABLE_H

#include "base/array.h"
#include "base/outbuf.h"
#include "elf/byte_range.h"

struct line_sections {
	struct byte_range line, line_str, str;
	bool big_endian;
};

struct line_row {
	u64 address;
	u32 file, line;
	bool ends_sequence; /* the address is one past the code, and the rest means nothing */
};

struct line_path {
	const char *name;
	u64 directory;
	const u8 *md5; /* of the file; NULL if not stated */
};

typedef ARRAY(struct line_path) line_path_list;

/* All zeros is an empty one. It can be opened again and again. */
struct line_table {
	const struct line_sections *sections;
	line_path_list directories, files;
	struct line_row row;
	struct byte_range rest;
	size_t size; /* in bytes, as far as it could be read */
	const u8 *operand_counts;
	u8 offset_size, address_step, line_range, opcode_base;
	int line_base;
};

/* Returns 0 or -ENOMEM. A table that cannot be read has no rows. */
int line_table__open(struct line_table *table, const struct line_sections *sections, u64 offset);
void line_table__exit(struct line_table *table);

/* Steps ->row. Returns false at the end. */
bool line_table__next(struct line_table *table);

/* Appends the path of one of ->files, joined to the unit's @directory, which may be NULL. */
void line_table__put_path(const struct line_table *table, u32 file, const char *directory,
			  struct outbuf *out);

#endif
