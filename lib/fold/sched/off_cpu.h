/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --off-cpu and --wall: the time from a thread's switch-out to its next
 * switch-in, charged to the stack that was sampled at the switch-out.
 */
#ifndef FLAME_FOLD_SCHED_OFF_CPU_H
#define FLAME_FOLD_SCHED_OFF_CPU_H

#include "fold/evlist.h"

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
	const struct header *header;
	bool wall;
	bool has_switch_records;
	bool stopped;
	TABLE(struct waiter) waiters;
	/* Of the stacks at switch-out; one, so that none counts twice. */
	const struct evsel *evsel;
	const struct evsel *clock;
	int event;
	bool saw_switches, saw_unusable, saw_clock; /* among all samples, filtered or not */
	u64 last_sample; /* its time */
};

/* @tally and @header stay the caller's. off_cpu__exit() is safe on all zeros. */
void off_cpu__init(struct off_cpu *off_cpu, struct tally *tally, const struct header *header,
		   bool wall);
void off_cpu__exit(struct off_cpu *off_cpu);

/* The recording has switch records, so those begin and end the waits, not its samples. */
static inline void off_cpu__expect_records(struct off_cpu *off_cpu)
{
	off_cpu->has_switch_records = true;
}

/* No later record counts. */
static inline void off_cpu__stop(struct off_cpu *off_cpu)
{
	off_cpu->stopped = true;
}

/* For any side-band record. Returns 0 or -ENOMEM. */
int off_cpu__process_record(struct off_cpu *off_cpu, const struct record *record);

/* For every sample, before perf's filters: any may tell of a switch-in. Returns 0 or -ENOMEM. */
int off_cpu__observe(struct off_cpu *off_cpu, const struct evsel *evsel,
		     const struct sample *sample);

/* Returns 1 if it has taken the sample, 0 if that is of some other event, or -ENOMEM. */
int off_cpu__take(struct off_cpu *off_cpu, const struct evsel *evsel, const struct sample *sample,
		  const struct placed_sample *placed);

/* In these two, an @end of 0 is the time of the last sample. */

/* Adds a notice if all threads are waiting when the records end. Returns 0 or -ENOMEM. */
int off_cpu__notice_silence(const struct off_cpu *off_cpu, u64 end);

/*
 * Adds to @tally, which is ours or a copy of it, the notices and the waits that are open, up
 * to @end. They stay open. Fails with the way to record if something was missing.
 */
int off_cpu__report(const struct off_cpu *off_cpu, struct tally *tally, u64 end,
		    struct error *error);

#endif
