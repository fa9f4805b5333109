/* SPDX-License-Identifier: GPL-2.0-only */
/* The pieces of JSON that are more than a constant. */
#ifndef FLAME_OUTPUT_JSON_H
#define FLAME_OUTPUT_JSON_H

#include "base/outbuf.h"

/* A quoted string. Bytes that are not UTF-8 become U+FFFD. */
void json__put_string(struct outbuf *out, const char *text);

/* Writes @before, which is JSON already, and then a value. */
static inline void json__string(struct outbuf *out, const char *before, const char *text)
{
	outbuf__puts(out, before);
	json__put_string(out, text);
}

static inline void json__number(struct outbuf *out, const char *before, u64 value)
{
	outbuf__puts(out, before);
	outbuf__decimal(out, value);
}

/* What goes before item @index of an array. */
static inline void json__separate(struct outbuf *out, size_t index)
{
	if (index)
		outbuf__putc(out, ',');
}

#endif
