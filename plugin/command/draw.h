/* SPDX-License-Identifier: GPL-2.0-only */
/* From the inputs of perf-flame to its result. */
#ifndef FLAME_COMMAND_DRAW_H
#define FLAME_COMMAND_DRAW_H

#include "common/delivery.h"

/* Reads, merges and compares the inputs of @options, and writes the result. Returns the status. */
int draw(struct options *options, struct delivery *delivery);

/* Reads the older side of --diff. Returns 0 or an exit status. */
int draw__read_baseline(struct options *options, struct delivery *delivery);

#endif
