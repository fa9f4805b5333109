/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From what the scheduler did, step by step, to spans of time: each from a thread's switch-out
 * to its next switch-in, charged to the stack that was sampled at the switch-out.
 */
#ifndef FLAME_FOLD_SCHED_WAITS_H
#define FLAME_FOLD_SCHED_WAITS_H

#include "fold/sched/time_ranges.h"
#include "fold/sched/wakers.h"

enum sched_step_kind {
	STEP_FORK,
	STEP_EXIT,
	STEP_OUT, /* a switch record */
	STEP_STACK, /* the sample of a switch-out */
	STEP_WAKING,
	STEP_IN,
	STEP_RUNNING, /* a clock's sample, before perf's filters */
	STEP_TICK, /* the same, once it has passed them */
	STEP_LOSS, /* of records, whoever's they were */
};

struct sched_step {
	u64 time;
	enum sched_step_kind kind;
	s32 tid;
	s32 sampled_tid; /* differs from a tracepoint's if perf ran in a pid namespace */
	bool preempted;
	bool counts_all; /* the clock ticks all the while that the thread is seen to run */
	u64 period;
	struct placed_sample sample;
	struct waker waker;
};

/* One stay off the CPU. */
struct wait {
	bool has_sample; /* and so is drawn */
	bool switched_out; /* by a switch record */
	bool preempted;
	s32 sampled_tid;
	u64 since;
	struct placed_sample sample;
	u64 nr_losses; /* of the recording, when it began */
	u32 nr_wakings;
	u64 woken; /* the time of the last of those */
	struct waker waker;
};

/* Time on the CPU as the switches tell it, against that of the clock's samples. */
struct run_time {
	u64 counted_to; /* 0 while the thread is not known to run */
	u64 nr_losses, nr_ticks;
	s64 unsampled;
	u64 extra; /* for the tick at hand */
};

struct waiter {
	s32 tid; /* as its switch-in will give it */
	u64 ended; /* when, or 0 */
	u64 switched_in;
	u64 woken_running; /* the last time that it was woken before it had left the CPU */
	struct wait wait;
	struct run_time run;
};

enum wait_leaf {
	LEAF_ASLEEP,
	LEAF_PREEMPTED,
	LEAF_RUNNABLE,
	LEAF_UNKNOWN_WAKER,
	NR_WAIT_LEAVES,
};

/* A wait, or the part of it before or after its wake-up. */
struct wait_span {
	struct placed_sample sample;
	struct time_range time;
	enum wait_leaf leaf;
	bool has_waker; /* known or not */
	struct waker waker;
};

/* A sleeper's stack with a waker's above it. */
struct join {
	stack_id sleeper;
	struct waker waker;
	int stack; /* 0 until it is made */
};

struct waits {
	struct tally *tally;
	bool wall, with_wakers;
	time_ranges ranges; /* only these are drawn */
	const struct callchain_param *callchain; /* of the first stack; set before that comes */
	int event; /* -1 until needed */
	location_id leaves[NR_WAIT_LEAVES]; /* 0 until needed */
	u64 nr_losses;
	TABLE(struct waiter) waiters;
	TABLE(struct join) joins;

	/*
	 * A span that began before the last cut belongs to no one slice of the tally. It is kept
	 * here, and each result takes what is not yet forgotten of it.
	 */
	u64 last_cut, kept_since;
	ARRAY(struct wait_span) long_spans;
};

/* @tally stays the caller's, who fills ->ranges. waits__exit() is safe on all zeros. */
void waits__init(struct waits *waits, struct tally *tally, bool wall, bool with_wakers);
void waits__exit(struct waits *waits);

/* These return 0 or -ENOMEM. Steps come in the order of time; one that is late is survived. */
int waits__step(struct waits *waits, const struct sched_step *step);

/* Adds a sleep whose length is known. */
int waits__add_sleep(struct waits *waits, const struct placed_sample *sample, u64 start,
		     u64 length);

/*
 * Adds the long spans, and the waits that are open up to @end, to @tally: ours, or a copy of it.
 * @waits does not change. Sets *@event as ->event would be.
 */
int waits__add_open(const struct waits *waits, struct tally *tally, u64 end, int *event);

/* After tally__cut() at @time: forgets what that has, and copies what the rest refers to. */
void waits__cut(struct waits *waits, u64 time, struct copier *copier);

/* 1 if the thread is in a wait that is going to be drawn. Else 0; or -ENOMEM. */
int waits__is_open(struct waits *waits, s32 tid);

#endif
