/* SPDX-License-Identifier: GPL-2.0-only */
/* --pid, --tid and --comms, for the inputs that do not pass through perf. */
#ifndef FLAME_COMMAND_SELECTION_H
#define FLAME_COMMAND_SELECTION_H

#include "options.h"

/* Drops the samples of other threads. Refuses an input, called @name, that cannot tell them. */
int selection__apply(const struct options *options, const char *name, struct profile *profile,
		     struct error *error);

#endif
