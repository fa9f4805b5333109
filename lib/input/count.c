// SPDX-License-Identifier: GPL-2.0-only
#include "input/count.h"

#include <math.h>

#define MAX_LENGTH 400

static bool parse_exponent(struct span text, int *exponent)
{
	bool negative = span__starts_with(text, "-");
	u64 value;

	text.start += negative || span__starts_with(text, "+");
	if (!span__to_number(text, &value) || value > MAX_LENGTH)
		return false;
	*exponent += negative ? -(int)value : (int)value;
	return true;
}

bool count__parse(struct span word, struct count *count)
{
	bool in_fraction = false, any = false, full = false;
	const char *at = word.start;

	*count = (struct count){};
	if (likely(span__to_number(word, &count->digits)))
		return true;
	if (span__length(word) > MAX_LENGTH)
		return false;
	for (; at < word.end && (is_digit(*at) || (*at == '.' && !in_fraction)); at++) {
		if (*at == '.') {
			in_fraction = true;
			continue;
		}
		any = true;
		full |= count->digits > (UINT64_MAX - (*at - '0')) / 10;
		if (!full)
			count->digits = count->digits * 10 + (*at - '0');
		count->exponent += full - in_fraction;
	}
	if (!any)
		return false;
	if (at < word.end && ((*at | 0x20) != 'e' ||
			      !parse_exponent((struct span){ at + 1, word.end }, &count->exponent)))
		return false;
	for (; count->exponent < 0 && count->digits % 10 == 0; count->exponent++)
		count->digits /= 10;
	return true;
}

bool count__scale(struct count count, int decimals, u64 *value)
{
	int shift = count.exponent + decimals;

	*value = count.digits;
	for (; shift > 0; shift--) {
		if (__builtin_mul_overflow(*value, 10, value))
			return false;
	}
	for (; shift < 0; shift++)
		*value = *value / 10 + (shift == -1 && *value % 10 >= 5);
	return true;
}

double count__to_double(struct count count)
{
	double digits = (double)count.digits;

	return !count.exponent	  ? digits :
	       count.exponent > 0 ? digits * pow(10, count.exponent) :
				    digits / pow(10, -count.exponent);
}
