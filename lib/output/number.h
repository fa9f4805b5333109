/* SPDX-License-Identifier: GPL-2.0-only */
/* Numbers as text, whatever the locale. */
#ifndef FLAME_OUTPUT_NUMBER_H
#define FLAME_OUTPUT_NUMBER_H

#include "base/outbuf.h"

/* @value / 10^@decimals with no zeros at the end of the fraction; if @grouped, as "1,234.5". */
void number__put_scaled(struct outbuf *out, u64 value, u32 decimals, bool grouped);

/* @value, which is small and not negative, rounded to 1 or 2 @decimals that are all written. */
void number__put_fixed(struct outbuf *out, double value, u32 decimals);

/* "12.30%" for a @share of 0.123. */
void number__put_percent(struct outbuf *out, double share);

/* How much @after is above @before: "+40%", "-2.5%", or "new" from nothing. */
void number__put_growth(struct outbuf *out, double before, double after);

/* @value with commas and at most @decimals, or more if it needs them for three digits. */
void number__put_rounded(struct outbuf *out, double value, u32 decimals);

/* A whole number of any size, with commas. */
void number__put_grouped(struct outbuf *out, double value);

#endif
