// SPDX-License-Identifier: GPL-2.0-only
#include "output/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static void put_digits(struct outbuf *out, const char *digits, size_t nr, bool grouped)
{
	for (size_t group; grouped && nr > 3; digits += group, nr -= group) {
		group = nr % 3 ?: 3;
		outbuf__write(out, digits, group);
		outbuf__putc(out, ',');
	}
	outbuf__write(out, digits, nr);
}

void number__put_scaled(struct outbuf *out, u64 value, u32 decimals, bool grouped)
{
	char buffer[20], *digits = buffer + sizeof(buffer);
	u32 nr = 0;

	decimals = value ? decimals : 0;
	for (; decimals && !(value % 10); decimals--)
		value /= 10;
	do {
		*--digits = (char)('0' + value % 10);
		nr++;
	} while (value /= 10);

	u32 whole = nr > decimals ? nr - decimals : 0;

	put_digits(out, whole ? digits : "0", whole ?: 1, grouped);
	if (!decimals)
		return;
	outbuf__putc(out, '.');
	for (; decimals > nr; decimals--)
		outbuf__putc(out, '0');
	outbuf__write(out, digits + whole, decimals);
}

void number__put_fixed(struct outbuf *out, double value, u32 decimals)
{
	u32 unit = decimals == 1 ? 10 : 100;
	double scaled = value * unit + 0.5;
	u64 rounded = scaled < 0x1p63 ? (u64)scaled : INT64_MAX;

	outbuf__decimal(out, rounded / unit);
	outbuf__putc(out, '.');
	while (unit /= 10)
		outbuf__putc(out, (char)('0' + rounded / unit % 10));
}

void number__put_percent(struct outbuf *out, double share)
{
	number__put_fixed(out, 100 * share, 2);
	outbuf__putc(out, '%');
}

void number__put_grouped(struct outbuf *out, double value)
{
	char digits[DBL_MAX_10_EXP + 3];

	if (value < 0x1p52)
		number__put_scaled(out, (u64)(value + 0.5), 0, true);
	else
		put_digits(out, digits, snprintf(digits, sizeof(digits), "%.0f", value), true);
}

void number__put_rounded(struct outbuf *out, double value, u32 decimals)
{
	while (value * pow(10, decimals) < 100 && decimals < DBL_DIG)
		decimals++;

	double scaled = round(value * pow(10, decimals));

	if (scaled < 0x1p53)
		number__put_scaled(out, (u64)scaled, decimals, true);
	else
		number__put_grouped(out, value);
}

void number__put_growth(struct outbuf *out, double before, double after)
{
	double percent = before > 0 ? 100 * fabs(after - before) / before : 0;

	if (before <= 0 && after > 0) {
		outbuf__puts(out, "new");
		return;
	}
	outbuf__putc(out, after < before ? '-' : '+');
	if (percent < 10)
		number__put_scaled(out, (u64)round(percent * 10), 1, false);
	else
		number__put_grouped(out, percent);
	outbuf__putc(out, '%');
}
