/* SPDX-License-Identifier: GPL-2.0-only */
/* What /proc says of a process that runs. */
#ifndef FLAME_BASE_PROC_H
#define FLAME_BASE_PROC_H

#include <sys/types.h>

#include "base/types.h"

struct proc_status {
	char name[16];
	uid_t user; /* the effective ones */
	gid_t group;
	pid_t inner_pid; /* in its own namespace */
	u64 caught; /* a bit for each signal that has a handler; the lowest is signal 1 */
};

/* Returns whether there is such a process. */
bool proc_status__read(struct proc_status *status, pid_t pid);

/* Whether the absolute @path is the same file for @pid as for us. */
bool proc__shares(pid_t pid, const char *path);

#endif
