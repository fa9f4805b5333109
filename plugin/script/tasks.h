/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Processes and threads as they are at each sample: their names and mappings.
 *
 * perf does not tell a filter when those change, so we replay the survey's
 * changes in perf's order. An epoch is a number for one process between two of
 * them: what is learnt of an address in an epoch holds for all of it. Where the
 * order is in doubt, and on a live pipe, there is no epoch, and perf is asked
 * every time.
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
	struct address_space space;
};

struct task {
	s32 pid, tid;
	u32 process;
	u32 epoch; /* in which ->thread was found */
	thread_id thread;
	const char *name; /* NULL if no record gave it one */
};

struct tasks {
	struct profile *profile;
	struct survey *survey; /* NULL if changes cannot be placed among the samples */
	bool by_time; /* else all changes come first */
	change_list pending; /* a heap */
	u64 now;
	u64 calm_until; /* no change is due before this */
	u64 horizon;
	TABLE(struct process) processes;
	TABLE(struct task) tasks;
	u32 last_task;
	u32 last_epoch;
	u32 kernel_epoch; /* all lower ones are over */
};

/* A sample, with what is known of where it was taken. */
struct origin {
	const struct perf_dlfilter_sample *sample;
	void *ctx;
	thread_id thread;
	u32 user_epoch, kernel_epoch;
	const struct address_space *space; /* NULL if only perf knows */
};

/* @survey is NULL if perf was told not to sort. It has been started, and stays the caller's. */
void tasks__init(struct tasks *tasks, struct profile *profile, struct survey *survey);

/* Fills in the rest of @origin from its ->sample and ->ctx. Returns 0 or -ENOMEM. */
int tasks__identify(struct tasks *tasks, struct origin *origin);

void tasks__exit(struct tasks *tasks);

#endif
