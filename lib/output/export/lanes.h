/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One event's samples, thread by thread and in time order, for the formats that show time.
 * Without a timeline, each thread's stacks are laid end to end.
 */
#ifndef FLAME_OUTPUT_LANES_H
#define FLAME_OUTPUT_LANES_H

#include "output/export/export.h"
#include "profile/stack_walk.h"

struct lane_step {
	u64 time; /* nanoseconds since the first sample */
	struct amount amount;
	const struct total *total;
};

struct lane {
	thread_id thread;
	s32 cpu; /* for the idle task, which runs on each CPU; else -1. The key ends here. */
	u32 pid; /* both are 0 if not known */
	u64 tid; /* no two lanes have the same */
	bool is_main; /* the first thread of its process */
	const char *name;
	u64 value; /* the sum of the metric */
	struct lane_step *steps;
	u32 nr_steps;
};

struct lanes {
	TABLE(struct lane);
	struct metric metric;
	bool is_time; /* the event's weight is nanoseconds, whatever the metric */
	bool has_times;
	u64 interval; /* the usual time from one sample of a thread to the next */
	u32 heaviest;

	/* Names frames as the view does, but a lane stands for the thread's root frames. */
	struct naming naming;
	struct stack_walk walk;

	struct view view;
	struct lane_step *steps;
};

/* Adds notices of what is left out. lanes__exit() is safe after a failure, and on all zeros. */
int lanes__init(struct lanes *lanes, const struct output_job *job, struct error *error);
void lanes__exit(struct lanes *lanes);

/* What viewers call a frame of this kind. */
const char *lanes__category(u8 kind);

#endif
