/* SPDX-License-Identifier: GPL-2.0-only */
/* The readers of text. Each reads @lines into @profile, and returns 0 or a negative errno. */
#ifndef FLAME_INPUT_READERS_H
#define FLAME_INPUT_READERS_H

#include "input/lines.h"

#define TOO_DEEP "has a stack deeper than the limit of 1,000,000 frames"

int folded_text__read(struct lines *lines, struct profile *profile);
int perf_text__read(struct lines *lines, struct profile *profile);

#endif
