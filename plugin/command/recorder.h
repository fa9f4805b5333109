/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs perf record, with the event and stacks that suit the machine and program. */
#ifndef FLAME_COMMAND_RECORDER_H
#define FLAME_COMMAND_RECORDER_H

#include "command/guard.h"
#include "command/launcher.h"
#include "command/probe.h"
#include "command/runtime.h"
#include "common/child.h"
#include "options.h"

#define DEFAULT_RECORDING "perf.data"

struct recorder {
	const struct options *options;
	struct probe probe;
	bool privileged; /* the probe then says nothing of perf's rights */
	pid_t foreign_pid; /* a process of another user, or 0 */
	struct runtime *runtime;

	/* Filled by recorder__build(). */
	struct child child;
	const char *path; /* of the recording, whoever writes it */
	char compression[32], buffer_size[16], duration[32], frequency[16], clock[64],
		switches[4096];

	struct guard guard;
	int status; /* perf's, which is its program's; 0 if it was ended as planned */
};

static inline bool waits_count(const struct options *options)
{
	return options->off_cpu || options->wall;
}

/* Whether perf will be allowed to sample user space, and only that. */
static inline bool recorder__is_confined(const struct recorder *recorder)
{
	return !recorder->privileged && !recorder->probe.kernel && !recorder->probe.refusal;
}

/* For perf to write a pipe, it takes the value of --control and what launches the program. */
void recorder__build(struct recorder *recorder, const char *control,
		     const struct launcher *launcher);

/*
 * Catches interruptions, for the caller to release. @stdout_fd is the pipe, or -1. Returns
 * whether it runs; if not, it has said why and set ->status.
 */
bool recorder__start(struct recorder *recorder, int stdout_fd);

/* -d counts from now. */
void recorder__start_timer(const struct recorder *recorder);

/* Sets ->status. Safe on any thread. */
void recorder__wait(struct recorder *recorder);

#endif
