/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --every, --last and --when-cpu: decides, by the time of the samples, when the engine gives a
 * result and what it then forgets. Its functions return 0 or a negative errno.
 */
#ifndef FLAME_FOLD_SCHEDULE_H
#define FLAME_FOLD_SCHEDULE_H

#include "fold/cpu_watch.h"
#include "fold/engine.h"

/* Times are in nanoseconds; 0 is "not asked for". */
struct schedule_options {
	u64 every, last;
	double when_cpu;
	bool by_period; /* without ->last: each result holds its own period, not all so far */

	/* Takes what @profile holds. @time is that for which the result is named. */
	int (*emit)(void *state, struct profile *profile, u64 time);
	void *state;
};

struct schedule {
	struct schedule_options options;
	struct engine *engine;
	struct cpu_watch watch;
	u64 now; /* 0 until a sample has had a time */
	u64 period_start;
	u64 next_period, next_slice, next_step; /* or NO_TIME */
};

/* @engine stays the caller's. */
void schedule__init(struct schedule *schedule, const struct schedule_options *options,
		    struct engine *engine);

/* Before the engine sees a sample of @time: does all that is due by then. */
int schedule__advance(struct schedule *schedule, u64 time);

/* For a sample that is folded. */
static inline void schedule__count(struct schedule *schedule, const struct sample *sample)
{
	if (schedule->options.when_cpu)
		cpu_watch__count(&schedule->watch, sample);
}

/* Gives a result now, and forgets nothing. */
int schedule__emit(struct schedule *schedule);

/* Whether what the engine holds at the end is a result too. */
bool schedule__wants_rest(const struct schedule *schedule);

/* The time for which a result is named that is given now. */
u64 schedule__name_time(const struct schedule *schedule);

#endif
