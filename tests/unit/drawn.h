/* SPDX-License-Identifier: GPL-2.0-only */
/* Profiles from folded text, and what the writers make of them. */
#ifndef FLAME_TESTS_UNIT_DRAWN_H
#define FLAME_TESTS_UNIT_DRAWN_H

#include "output/writers.h"
#include "test.h"

/* Initialises @profile. */
void drawn__read(struct profile *profile, const char *folded);

/* The text is valid until the next call of either. A NULL @view is the default one. */
const char *drawn__folded(struct profile *profile, const struct view *view);
const char *drawn__svg(struct profile *profile, const struct view *view, struct picture picture);

/* The number or the colour in @attribute of the first box whose title begins with @title. */
double drawn__number(const char *svg, const char *title, const char *attribute);
u32 drawn__fill(const char *svg, const char *title);

u32 drawn__occurrences(const char *text, const char *part);

#endif
