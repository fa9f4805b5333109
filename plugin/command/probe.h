/* SPDX-License-Identifier: GPL-2.0-only */
/* What this machine lets this user sample, found by trying it on ourselves through libperf. */
#ifndef FLAME_COMMAND_PROBE_H
#define FLAME_COMMAND_PROBE_H

#include "base/types.h"

struct probe {
	int refusal; /* the errno if nothing may be sampled, else 0 */
	bool cycles; /* else only the CPU clock */
	bool kernel; /* else only user space */
};

struct probe probe__sampling(void);

/*
 * A size for each CPU's buffer, in MiB, that may be locked; 0 if none above perf's default. A
 * perf that is @privileged may lock any.
 */
u32 probe__buffer_size(bool privileged);

/*
 * Whether @path is a Go program whose stacks only frame pointers can follow, as those that call
 * C: it runs on another stack, and a sample holds a copy of only one.
 */
bool probe__go_needs_frame_pointers(const char *path);

/* Says how to be allowed @what, which needs kernel.perf_event_paranoid at @level or below. */
void probe__advise(const struct probe *probe, const char *what, int level);

#endif
