/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives a result the code and source that its format is to hold, and tells the user of them. */
#ifndef FLAME_COMMON_ANNOTATION_H
#define FLAME_COMMON_ANNOTATION_H

#include "options.h"

/* Adds, keeps or removes the listings of @profile. Returns 0 or a negative errno. */
int annotation__prepare(struct profile *profile, const struct options *options,
			const struct output_format *format, const struct view *view,
			struct error *error);

/* Names the source files that an SVG of @profile gives away, and what it lacks. */
void annotation__report(const struct profile *profile);

#endif
