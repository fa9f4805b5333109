/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The code that a runtime says it has made, by address. A later piece may lie over earlier ones.
 * It reads the two files that runtimes write, a piece at a time. All zeros is none.
 */
#ifndef FLAME_SYMBOLS_JIT_CODE_H
#define FLAME_SYMBOLS_JIT_CODE_H

#include "base/string_pool.h"
#include "elf/byte_range.h"

/* Longer names are cut. */
#define MAX_JIT_NAME 4096

struct jit_piece {
	u64 start, size;
	u64 since; /* on CLOCK_MONOTONIC */
	string_id name;
	u32 older; /* the piece before it in its bin, plus one */
};

/* The pieces of up to 2^order bytes that start in one stretch of that size. */
struct jit_bin {
	u64 stretch;
	u32 order;
	u32 newest; /* plus one; not in the key */
};

struct jit_code {
	ARRAY(struct jit_piece);
	TABLE(struct jit_bin) bins;
	u64 orders; /* a bit for each that is in use */
	struct string_pool names;
};

/*
 * Both take the whole lines or records off the start of *@bytes. They return 0 or -ENOMEM.
 * A perf map tells no times, so its pieces are given @now.
 */
int jit_code__read_map(struct jit_code *code, struct byte_range *bytes, u64 now);

/* It adds to *@skip what is left of the last record. Returns -EINVAL at what is damaged. */
int jit_code__read_dump(struct jit_code *code, struct byte_range *bytes, bool at_start, u64 *skip);

/*
 * The last piece over @address that was there by @time, or NULL. If @contested is given, it is
 * set to whether one with another name has been there.
 */
const struct jit_piece *jit_code__find(struct jit_code *code, u64 address, u64 time,
				       bool *contested);

static inline const char *jit_code__name(const struct jit_code *code, const struct jit_piece *piece)
{
	return string_pool__text(&code->names, piece->name);
}

void jit_code__exit(struct jit_code *code);

#endif
