/* SPDX-License-Identifier: GPL-2.0-only */
/* --pid, --tid and --comms, for the inputs that do not pass through perf. */
#ifndef FLAME_COMMAND_SELECTION_H
#define FLAME_COMMAND_SELECTION_H

#include "options.h"

/*
 * Drops the samples of other threads. Refuses an input, called @name, that cannot tell them.
 * @event is the one that was asked for, or NULL.
 */
int selection__apply(const struct selection *selection, const char *name, const char *event,
		     struct profile *profile, struct error *error);

#endif
