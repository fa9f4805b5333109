/* SPDX-License-Identifier: GPL-2.0-only */
/* All that the options ask of a profile before it is written: comparison and filters. */
#ifndef FLAME_COMMON_SHAPE_H
#define FLAME_COMMON_SHAPE_H

#include "options.h"

/*
 * Changes @profile, and fills @opening, which is all zeros. @baseline counts only with
 * --diff. Returns 0 or a negative errno: -ENODATA, with the cause, if nothing is left to draw.
 */
int shape(struct profile *profile, const struct options *options,
	  const struct output_format *format, const struct profile *baseline,
	  struct opening_view *opening, struct error *error);

#endif
