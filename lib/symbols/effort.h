/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Bounds the work on one image. Parts of a file can be made to share their bytes, such as
 * many DIEs one list of ranges, so that reading it takes the square of its size.
 * A step is a range, a hit, or a byte of a name or of a line table.
 */
#ifndef FLAME_SYMBOLS_EFFORT_H
#define FLAME_SYMBOLS_EFFORT_H

#include "base/types.h"

#define EFFORT_FREE (1 << 27)
#define EFFORT_PER_BYTE 64
#define EFFORT_PER_HIT 1024
#define EFFORT_INSTALMENT (1 << 16)

/* One thread's. Set ->left and leave the rest zero. */
struct effort {
	s64 *left; /* shared by all threads that work on the image; atomic */
	u64 unpaid;
	bool exhausted;
};

/* Allows for @bytes more of a file. */
static inline void effort__allow(struct effort *effort, u64 bytes)
{
	__atomic_add_fetch(effort->left, bytes * EFFORT_PER_BYTE, __ATOMIC_RELAXED);
}

/* Returns whether to go on. If not, nothing that it paid for, on any thread, is to be used. */
static inline bool effort__spend(struct effort *effort, u64 steps)
{
	effort->unpaid += steps;
	if (unlikely(effort->unpaid >= EFFORT_INSTALMENT)) {
		effort->exhausted |=
			__atomic_sub_fetch(effort->left, effort->unpaid, __ATOMIC_RELAXED) < 0;
		effort->unpaid = 0;
	}
	return !effort->exhausted;
}

#endif
