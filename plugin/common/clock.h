/* SPDX-License-Identifier: GPL-2.0-only */
/* The time, in nanoseconds. */
#ifndef FLAME_COMMON_CLOCK_H
#define FLAME_COMMON_CLOCK_H

#include <time.h>

#include "base/types.h"

#define MILLISECOND 1000000ULL
#define SECOND 1000000000ULL

static inline u64 clock__now(clockid_t clock)
{
	struct timespec now = {};

	clock_gettime(clock, &now);
	return (u64)now.tv_sec * SECOND + now.tv_nsec;
}

#endif
