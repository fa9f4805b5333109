/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When perf record writes to a pipe, it gives its program standard error for standard output.
 * So perf is given a launcher to run, "perf-flame --launch=SOCKET PROGRAM...", which fetches our
 * standard output and then becomes the program. It takes a socket since sudo closes descriptors.
 */
#ifndef FLAME_COMMAND_LAUNCHER_H
#define FLAME_COMMAND_LAUNCHER_H

#include <limits.h>

#include "base/types.h"

#define LAUNCH_OPTION "--launch="

struct launcher {
	int socket; /* -1 once it has served, or if it is not needed */
	char self[PATH_MAX], option[32]; /* the words that go before the program's */
};

/* Opens the socket, if @has_program and its output needs one. Returns 0 or a negative errno. */
int launcher__init(struct launcher *launcher, bool has_program);
void launcher__exit(struct launcher *launcher);

/* For when ->socket can be read. */
void launcher__serve(struct launcher *launcher);

/* The launcher itself. @argv begins with LAUNCH_OPTION. Returns only on failure, with the status.
 */
int launcher__main(char **argv);

#endif
