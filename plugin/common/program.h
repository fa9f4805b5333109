/* SPDX-License-Identifier: GPL-2.0-only */
/* What flame.so and perf-flame agree on: exit statuses, and which perf to run. */
#ifndef FLAME_COMMON_PROGRAM_H
#define FLAME_COMMON_PROGRAM_H

#include <stdbool.h>
#include <stdlib.h>

#define COMMAND_NAME "perf-flame"

#define STATUS_USAGE 2 /* after a bad option */
#define STATUS_GREW 3 /* by more than --fail-above allows */

/* What a shell reports for a program that it cannot find, or that a signal ended. */
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL 128

/* Higher statuses are perf's, from a negative errno. */
static inline bool is_killed(int status)
{
	return status > STATUS_SIGNAL && status < STATUS_SIGNAL + 32;
}

static inline const char *perf__name(void)
{
	const char *name = getenv("PERF");

	return name && *name ? name : "perf";
}

#endif
