/* SPDX-License-Identifier: GPL-2.0-only */
/* Integer types and the few macros that every file uses. */
#ifndef FLAME_BASE_TYPES_H
#define FLAME_BASE_TYPES_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
#define CLEANUP(fn) __attribute__((cleanup(fn)))
#define PRINTF(string, first) __attribute__((format(printf, string, first)))
#define UNUSED __attribute__((unused))

/* A sum that sticks at the top, so that an overflow can be seen afterwards. */
static inline u64 saturating_add(u64 a, u64 b)
{
	u64 sum;

	return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

/* As a comparison for qsort() returns. */
static inline int order(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

#endif
