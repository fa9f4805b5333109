/* SPDX-License-Identifier: GPL-2.0-only */
/* The count that ends a line of folded text: 40, 0.25 or, from awk, 1.5e+06. Read exactly. */
#ifndef FLAME_INPUT_COUNT_H
#define FLAME_INPUT_COUNT_H

#include "input/span.h"

/* digits * 10^exponent */
struct count {
	u64 digits;
	int exponent;
};

bool count__parse(struct span word, struct count *count);

/* @count in units of 10^-@decimals, rounded. Returns false if that does not fit. */
bool count__scale(struct count count, int decimals, u64 *value);

double count__to_double(struct count count);

#endif
