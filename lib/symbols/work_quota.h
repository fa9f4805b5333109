/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Bounds the work on one image. Parts of a file can be made to share their bytes, such as
 * many DIEs one list of ranges, so that reading it takes the square of its size.
 * A step is a range, a hit, or a byte of a name or of a line table.
 */
#ifndef FLAME_SYMBOLS_WORK_QUOTA_H
#define FLAME_SYMBOLS_WORK_QUOTA_H

#include "base/types.h"

#define QUOTA_FREE (1 << 27)
#define QUOTA_PER_BYTE 64
#define QUOTA_PER_HIT 1024
#define QUOTA_INSTALMENT (1 << 16)

/* One thread's account of it, which it settles in instalments. */
struct work_quota {
	s64 *left; /* shared by all threads that work on the image; atomic */
	u64 unpaid;
	bool exhausted;
};

static inline void work_quota__init(struct work_quota *quota, s64 *left)
{
	*quota = (struct work_quota){ .left = left };
}

/* Allows for @bytes more of a file. */
static inline void work_quota__allow(struct work_quota *quota, u64 bytes)
{
	__atomic_add_fetch(quota->left, bytes * QUOTA_PER_BYTE, __ATOMIC_RELAXED);
}

/* Returns whether to go on. If not, nothing that it paid for, on any thread, is to be used. */
static inline bool work_quota__spend(struct work_quota *quota, u64 steps)
{
	quota->unpaid += steps;
	if (unlikely(quota->unpaid >= QUOTA_INSTALMENT)) {
		quota->exhausted |=
			__atomic_sub_fetch(quota->left, quota->unpaid, __ATOMIC_RELAXED) < 0;
		quota->unpaid = 0;
	}
	return !quota->exhausted;
}

#endif
