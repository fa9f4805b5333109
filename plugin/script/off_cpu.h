/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --off-cpu and --wall: the time from a thread's switch-out to its next
 * switch-in, charged to the stack that was sampled at the switch-out.
 */
#ifndef FLAME_SCRIPT_OFF_CPU_H
#define FLAME_SCRIPT_OFF_CPU_H

#include "sources.h"
#include "switches.h"

struct waiter {
	s32 tid; /* as its switch-in will give it */
	s32 sampled_tid; /* differs from a tracepoint's if perf ran in a pid namespace */
	bool has_sample; /* and so a span that is open */
	bool switched_out; /* by a switch record */
	bool preempted;
	bool ended;
	u64 since;
	struct placed_sample sample;
};

struct off_cpu {
	struct tally *tally;
	bool wall;
	bool has_switch_records;
	struct switches switches;
	TABLE(struct waiter) waiters;
	/* Of the stacks at switch-out; one, so that none counts twice. */
	const struct source *source;
	const struct source *clock;
	int event;
	location_id leaves[2]; /* by whether it was preempted */
	bool saw_switches, saw_unusable, saw_clock; /* among all samples, filtered or not */
	u64 nr_closed, nr_unpaired;
	struct time_span times; /* of the samples */
};

void off_cpu__init(struct off_cpu *off_cpu, struct tally *tally, const struct recording *recording,
		   bool wall, bool has_switch_records);
void off_cpu__exit(struct off_cpu *off_cpu);

/* For every sample, before perf's filters: any may tell of a switch-in. Returns 0 or -ENOMEM. */
int off_cpu__observe(struct off_cpu *off_cpu, const struct source *source,
		     const struct perf_dlfilter_sample *sample);

/* Returns 1 if it has taken the sample, 0 if that is of some other event, or -ENOMEM. */
int off_cpu__take(struct off_cpu *off_cpu, const struct source *source,
		  const struct perf_dlfilter_sample *sample, const struct placed_sample *placed);

/*
 * Closes the open spans at @end, or at the last sample if @end is 0. Fails with
 * the way to record if something was missing.
 */
int off_cpu__finish(struct off_cpu *off_cpu, u64 end, struct error *error);

#endif
