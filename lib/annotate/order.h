/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FLAME_ANNOTATE_ORDER_H
#define FLAME_ANNOTATE_ORDER_H

#include "base/types.h"

/* As a comparison for qsort() returns. */
static inline int order(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

#endif
