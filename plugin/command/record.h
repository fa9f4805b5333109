/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs perf record, and learns how the program and the recording ended. */
#ifndef FLAME_COMMAND_RECORD_H
#define FLAME_COMMAND_RECORD_H

#include <limits.h>

#include "command/runtime.h"
#include "options.h"

bool record__is_wanted(const struct command_options *command);

/* Refuses options that make sense only with, or only without, a recording. */
int record__check(const struct command_options *command, struct error *error);

/*
 * Returns whether a recording was made, and its name in @path. *@status is the
 * program's, or what to exit with if there is none.
 */
bool record__run(const struct options *options, const struct runtime *runtime, char path[PATH_MAX],
		 int *status);

#endif
