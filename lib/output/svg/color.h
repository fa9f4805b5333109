/* SPDX-License-Identifier: GPL-2.0-only */
/* Colours are 0xRRGGBB. The arithmetic is in integers, so that the viewer's agrees. */
#ifndef FLAME_OUTPUT_COLOR_H
#define FLAME_OUTPUT_COLOR_H

#include "base/outbuf.h"

#define COLOR_WHITE 0xffffff

/* @from, moved @part 256ths of the way to @to. */
u32 color__mix(u32 from, u32 to, u32 part);

bool color__is_dark(u32 color);

/* Reads "#rrggbb" or "rgb(r,g,b)". Returns the colour or -EINVAL. */
int color__parse(const char *text);

/* Writes "rgb(r,g,b)". */
void color__put(struct outbuf *out, u32 color);

#endif
