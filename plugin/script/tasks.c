// SPDX-License-Identifier: GPL-2.0-only
#include "tasks.h"

#include "records.h"

/* The address cache keeps a flag beside an epoch, in 32 bits. */
#define LAST_EPOCH (INT32_MAX - 2)

static int apply(struct tasks *tasks, const struct change *change)
{
	if (change->pid == EVERY_PROCESS) {
		tasks->kernel_epoch = NO_EPOCH;
		return 0;
	}

	int process = table__find(&tasks->processes, &change->pid, sizeof(change->pid));

	if (process >= 0)
		tasks->processes.at[process].epoch = NO_EPOCH;
	return process == -ENOMEM ? process : 0;
}

/* Returns 1 if epochs can be used for @sample, 0 if not, or -ENOMEM. */
static int catch_up(struct tasks *tasks, const struct perf_dlfilter_sample *sample)
{
	struct survey *survey = tasks->survey;

	if (!survey || !survey__is_done(survey) || !survey->changes_known ||
	    tasks->last_epoch >= LAST_EPOCH)
		return 0;
	/* A guest has its own processes and kernel. */
	if (sample->cpumode != PERF_RECORD_MISC_USER && sample->cpumode != PERF_RECORD_MISC_KERNEL)
		return 0;
	if (!sample->time || sample->time == NO_TIME)
		return !survey->needs_time;
	if (sample->time > tasks->now)
		tasks->now = sample->time;
	for (; tasks->next_change < survey->changes.nr; tasks->next_change++) {
		const struct change *change = &survey->changes.at[tasks->next_change];

		/* At the very time of a change, perf may be on either side of it. */
		if (change->time >= tasks->now)
			return change->time > tasks->now;
		if (apply(tasks, change))
			return -ENOMEM;
	}
	return 1;
}

static struct task *find_task(struct tasks *tasks, s32 pid, s32 tid)
{
	struct task *task = tasks->tasks.nr ? &tasks->tasks.at[tasks->last_task] : NULL;

	if (task && task->pid == pid && task->tid == tid)
		return task;

	struct task key = { .pid = pid, .tid = tid };
	int id = table__intern(&tasks->tasks, &key, offsetof(struct task, process));

	if (id < 0)
		return NULL;
	tasks->last_task = id;
	task = &tasks->tasks.at[id];
	if (!task->thread) {
		int process = table__intern(&tasks->processes, &(struct process){ .pid = pid },
					    sizeof(pid));

		if (process < 0)
			return NULL;
		task->process = process;
	}
	return task;
}

static int read_name(struct tasks *tasks, struct task *task, void *ctx)
{
	struct profile *profile = tasks->profile;
	const struct perf_dlfilter_al *al = perf_dlfilter_fns.resolve_ip(ctx);
	const char *name = al && al->comm ? al->comm : "";

	if (task->thread &&
	    !strcmp(name, profile__text(profile, profile->threads.at[task->thread].name)))
		return 0;

	int thread = profile__thread(profile, task->pid, task->tid, name);

	if (thread < 0)
		return thread;
	task->thread = thread;
	return 0;
}

int tasks__identify(struct tasks *tasks, struct origin *origin)
{
	int has_epochs = catch_up(tasks, origin->sample);
	struct task *task = find_task(tasks, origin->sample->pid, origin->sample->tid);

	if (has_epochs < 0 || !task)
		return -ENOMEM;
	origin->user_epoch = origin->kernel_epoch = NO_EPOCH;
	if (has_epochs) {
		struct process *process = &tasks->processes.at[task->process];

		if (tasks->kernel_epoch == NO_EPOCH)
			tasks->kernel_epoch = ++tasks->last_epoch;
		if (process->epoch < tasks->kernel_epoch)
			process->epoch = ++tasks->last_epoch;
		origin->kernel_epoch = tasks->kernel_epoch;
		/* Without a pid, perf finds the process by the thread, and we cannot. */
		if (task->pid != -1)
			origin->user_epoch = process->epoch;
	}
	if (origin->user_epoch == NO_EPOCH || task->epoch != origin->user_epoch) {
		if (read_name(tasks, task, origin->ctx))
			return -ENOMEM;
		task->epoch = origin->user_epoch;
	}
	origin->thread = task->thread;
	return 0;
}

void tasks__exit(struct tasks *tasks)
{
	table__exit(&tasks->processes);
	table__exit(&tasks->tasks);
}
