/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --off-cpu, --wall and --wakers: reads the scheduler's steps from whichever samples and records
 * a recording has of them, and hands them to the waits in the order of time.
 */
#ifndef FLAME_FOLD_SCHED_OFF_CPU_H
#define FLAME_FOLD_SCHED_OFF_CPU_H

#include "fold/sched/family.h"
#include "fold/sched/waits.h"

struct off_cpu_options {
	bool wall, wakers;
	const char *time; /* perf's --time, or NULL */
	bool relative_time; /* and its --reltime */
	bool chosen_cpus; /* perf was given --cpu */
};

struct held_step {
	struct sched_step step;
	u64 sequence;
};

struct off_cpu {
	const struct header *header;
	struct waits waits;
	struct wakers wakers;
	struct family family;
	bool has_switch_records;
	bool stopped;
	bool folds_early; /* since perf would drop the stack of a wait that begins before --time */
	bool foreign_ids; /* perf ran in a pid namespace, whose ids are not the tracepoints' */

	/* perf delivers a sample with a deferred chain when its thread has left the kernel. */
	bool holds_steps;
	ARRAY(struct held_step) held; /* a heap */
	u64 nr_held;

	/* Of the stacks at switch-out; one, so that none counts twice. */
	const struct evsel *evsel;
	const struct evsel *clock;
	/* Among all samples, filtered or not. */
	bool saw_switches, saw_unusable, saw_clock, saw_wakings;
	u64 last_sample; /* its time */
};

/* The arguments stay the caller's. Returns 0 or -ENOMEM; off_cpu__exit() is safe on all zeros. */
int off_cpu__init(struct off_cpu *off_cpu, const struct off_cpu_options *options,
		  const struct header *header, struct tally *tally, struct machine *machine,
		  struct stacks *stacks);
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

/*
 * For every sample, before perf's filters: any may tell of a switch-in or a waker. Returns 1 if
 * it is to be folded now, whatever --time says. Else 0; or -ENOMEM.
 */
int off_cpu__observe(struct off_cpu *off_cpu, const struct evsel *evsel,
		     const struct sample *sample, bool in_step);

/* Once it has passed them: 1 if it is to be folded. Else 0; or -ENOMEM. */
int off_cpu__admits(struct off_cpu *off_cpu, const struct evsel *evsel,
		    const struct sample *sample);

/* Returns 1 if it has taken the sample, 0 if that is of some other event, or -ENOMEM. */
int off_cpu__take(struct off_cpu *off_cpu, const struct evsel *evsel, const struct sample *sample,
		  const struct placed_sample *placed);

/* Takes the steps that are held back, before a report. Returns 0 or -ENOMEM. */
int off_cpu__flush(struct off_cpu *off_cpu);

/* After a flush; as waits__cut(). */
void off_cpu__cut(struct off_cpu *off_cpu, u64 time, struct copier *copier);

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
