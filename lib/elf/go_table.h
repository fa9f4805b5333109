/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table by which Go's runtime reads its own stacks (pclntab), from Go 1.18 on. Stripping
 * leaves it, and it has each function's name, lines, inlined calls and frame size.
 * It owns nothing: all points into the file. All zeros is none.
 */
#ifndef FLAME_ELF_GO_TABLE_H
#define FLAME_ELF_GO_TABLE_H

#include "elf/byte_range.h"
#include "elf/segments.h"

struct go_table {
	u32 nr_functions;
	struct byte_range code; /* from the first function on */
	u64 text; /* the address that functions count from */
	struct byte_range names, unit_files, files, values, functions, function_data;
	bool big_endian;
	bool before_1_20;
	u8 quantum; /* of instructions, in bytes */
};

struct go_function {
	u64 start, end;
	const char *name;
	bool starts_stack; /* it has no caller, or moves to another stack */
	struct byte_range record;
};

/* A call that was inlined. */
struct go_call {
	const char *name; /* of the callee */
	u64 address; /* has the line of the call, and the call that this one was inlined in */
};

/* Returns whether @elf has one that can be read. @segments are its own. */
bool go_table__init(struct go_table *table, Elf *elf, const struct segments *segments);

/* Both return whether there is one. */
bool go_table__function(const struct go_table *table, u32 index, struct go_function *function);
bool go_table__find(const struct go_table *table, u64 address, struct go_function *function);

/* The functions below may read a byte of the table for each byte of code before @address. */

/* The bytes that @function has taken of the stack there, or -1. */
s32 go_table__frame_size(const struct go_table *table, const struct go_function *function,
			 u64 address);

/* Returns the file, or "", and sets *@line. */
const char *go_table__line(const struct go_table *table, const struct go_function *function,
			   u64 address, u32 *line);

/* The innermost call that was inlined at @address, if there is one. */
bool go_table__inlined_call(const struct go_table *table, const struct go_function *function,
			    u64 address, struct go_call *call);

#endif
