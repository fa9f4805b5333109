/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The flame chart. Threads stand side by side in the order of their first
 * samples, and each one's samples follow in time order, as wide as they weigh.
 * If the outermost root frame is a label, such as the CPU, that takes the
 * thread's place.
 */
#ifndef FLAME_OUTPUT_CHART_H
#define FLAME_OUTPUT_CHART_H

#include "output/svg/layout.h"

/* Adds the boxes above the root in time order. Returns 0 or a negative errno. */
int chart__add_boxes(struct layout *layout, bool reverse, struct error *error);

#endif
