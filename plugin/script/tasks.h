/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which thread a sample is from, and for how long perf's answers about its
 * process hold.
 *
 * perf does not tell a filter when a mapping or a name changes, but the survey
 * knows. An epoch is a number for one process between two changes: what was
 * learnt from perf in an epoch holds for all of it. Until the survey is done,
 * and on a live pipe, there is no epoch and perf is asked every time. The
 * result is the same either way.
 */
#ifndef FLAME_SCRIPT_TASKS_H
#define FLAME_SCRIPT_TASKS_H

#include "dlfilter.h"
#include "profile/profile.h"
#include "survey.h"

#define NO_EPOCH 0

struct process {
	s32 pid;
	u32 epoch;
};

struct task {
	s32 pid, tid;
	u32 process;
	u32 epoch; /* in which the name was read */
	thread_id thread;
};

/* Set the first two members and leave the rest zero. */
struct tasks {
	struct profile *profile;
	struct survey *survey; /* NULL if perf's order is not the survey's */
	TABLE(struct process) processes;
	TABLE(struct task) tasks;
	u32 last_task;
	u32 next_change;
	u64 now;
	u32 last_epoch;
	u32 kernel_epoch; /* all lower ones are over */
};

/* A sample, with what is known of where it was taken. */
struct origin {
	const struct perf_dlfilter_sample *sample;
	void *ctx;
	thread_id thread;
	u32 user_epoch, kernel_epoch;
};

/* Fills in the rest of @origin from its ->sample and ->ctx. Returns 0 or -ENOMEM. */
int tasks__identify(struct tasks *tasks, struct origin *origin);

void tasks__exit(struct tasks *tasks);

#endif
