/* SPDX-License-Identifier: GPL-2.0-only */
/* --when-cpu: finds the episodes in which the sampled threads use much CPU time. */
#ifndef FLAME_FOLD_CPU_WATCH_H
#define FLAME_FOLD_CPU_WATCH_H

#include "perfdata/sample.h"

#define WATCH_STEPS 10
#define WATCH_SPAN 1000000000ULL /* nanoseconds, over which use is averaged */
#define WATCH_STEP (WATCH_SPAN / WATCH_STEPS)

struct cpu_watch {
	u64 limit; /* nanoseconds of CPU time in a span */
	u64 window;
	const struct perf_event_attr *attr; /* of the one event that is counted */
	u64 used[WATCH_STEPS]; /* a ring */
	u32 step;
	bool in_episode;
	u64 start; /* of the episode that is waiting for its result */
	u64 due; /* when that is to be written, or NO_TIME */
};

/* An episode is over @percent of one CPU. Its result holds the @window nanoseconds before it is
 * due. */
void cpu_watch__init(struct cpu_watch *watch, double percent, u64 window);

/* Only a clock's samples, or those taken at a frequency, tell time. */
void cpu_watch__count(struct cpu_watch *watch, const struct sample *sample);

/* At the end of each step, which is @time. It may set ->due, which the caller resets. */
void cpu_watch__step(struct cpu_watch *watch, u64 time);

#endif
