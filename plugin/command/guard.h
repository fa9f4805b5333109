/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sees to it that perf record does not go on for ever if we are killed. PR_SET_PDEATHSIG would
 * not last through sudo, so the guard is a process that waits for our end.
 */
#ifndef FLAME_COMMAND_GUARD_H
#define FLAME_COMMAND_GUARD_H

#include <sys/types.h>

struct guard {
	pid_t pid; /* -1 if it could not be started */
	int lifeline;
};

/* From now on our death sends SIGINT to @recorder, a child. */
void guard__init(struct guard *guard, pid_t recorder);

/* Before that child is waited for, after which its id may be another's. */
void guard__exit(struct guard *guard);

#endif
