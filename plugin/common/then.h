/* SPDX-License-Identifier: GPL-2.0-only */
/* --then: runs a command on each result, and never lets that hold up the next one. */
#ifndef FLAME_COMMON_THEN_H
#define FLAME_COMMON_THEN_H

#include <sys/types.h>

#include "base/array.h"

struct then_run {
	pid_t pid;
	u64 start;
	char *path;
};

/* For one thread at a time. It prints what goes wrong. */
struct then {
	const char *command; /* or NULL */
	bool verbose;
	bool failed;
	ARRAY(struct then_run) runs; /* that have not ended, oldest first */
};

void then__init(struct then *then, const char *command, bool verbose);

void then__start(struct then *then, const char *path);

/* Takes note of the runs that have ended, and ends those that hang. Returns whether any goes on. */
bool then__poll(struct then *then);

/* Waits for them all, and frees it. Returns whether every one has succeeded. */
bool then__finish(struct then *then);

#endif
