/* SPDX-License-Identifier: GPL-2.0-only */
/* From the inputs of perf-flame to its result. */
#ifndef FLAME_COMMAND_DRAW_H
#define FLAME_COMMAND_DRAW_H

#include "common/series.h"

struct inputs {
	const char *const *paths;
	u32 nr;
	struct selection selection;
	struct live *live; /* if it is being recorded, in place of the one path */
	const char *partial; /* why they are not all that was recorded, or NULL */
};

/* Reads, merges and compares @inputs, and writes the result. Returns the exit status. */
int draw(const struct inputs *inputs, const struct options *options, struct series *series);

/* Reads the older side of --diff. Returns 0 or an exit status. */
int draw__read_baselines(const struct options *options, struct delivery *delivery);

#endif
