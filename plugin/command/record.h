/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs perf record, and learns how the program and the recording ended. */
#ifndef FLAME_COMMAND_RECORD_H
#define FLAME_COMMAND_RECORD_H

#include <limits.h>

#include "command/runtime.h"
#include "common/series.h"

bool record__is_wanted(const struct command_options *command);

/* Refuses options that make sense only with, or only without, a recording. */
int record__check(const struct command_options *command, struct error *error);

/* Records, and draws what comes of it. Returns the status of the program, or of a failure to
 * record. */
int record__run(const struct options *options, struct runtime *runtime, struct series *series,
		int *draw_status);

#endif
