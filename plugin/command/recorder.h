/* SPDX-License-Identifier: GPL-2.0-only */
/* perf record's command line, with the event and stacks that suit the machine and program. */
#ifndef FLAME_COMMAND_RECORDER_H
#define FLAME_COMMAND_RECORDER_H

#include "command/child.h"
#include "command/probe.h"
#include "command/runtime.h"
#include "options.h"

#define DEFAULT_RECORDING "perf.data"

struct recorder {
	const struct options *options;
	struct probe probe;
	bool privileged; /* the probe then says nothing of perf's rights */
	pid_t foreign_pid; /* a process of another user, or 0 */
	const struct runtime *runtime;

	/* Filled by recorder__build(). */
	struct child child;
	const char *path; /* of the recording */
	char compression[32], buffer_size[16], duration[32], clock[64], switches[4096];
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

void recorder__build(struct recorder *recorder);

#endif
