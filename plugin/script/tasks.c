// SPDX-License-Identifier: GPL-2.0-only
#include "tasks.h"

#include "base/heap.h"

/* The address cache keeps a flag beside an epoch, in 32 bits. */
#define LAST_EPOCH (INT32_MAX - 2)

void tasks__init(struct tasks *tasks, struct profile *profile, struct survey *survey)
{
	*tasks = (struct tasks){ .profile = profile };
	/* Samples that are decoded from a hardware trace come when the decoder gets to them. */
	if (!survey || recording__is_live(survey->recording) || survey->recording->has_trace)
		return;
	tasks->by_time = survey->recording->timed;
	if (!tasks->by_time)
		survey__wait(survey);
	if (tasks->by_time || survey->changes_first)
		tasks->survey = survey;
}

static struct task *add_task(struct tasks *tasks, s32 pid, s32 tid)
{
	struct task key = { .pid = pid, .tid = tid };
	u32 nr_known = tasks->tasks.nr;
	int id = table__intern(&tasks->tasks, &key, offsetof(struct task, process));

	if (id == (int)nr_known) {
		int process = table__intern(&tasks->processes, &(struct process){ .pid = pid },
					    sizeof(pid));

		if (process < 0)
			return NULL;
		tasks->tasks.at[id].process = process;
	}
	if (id < 0)
		return NULL;
	tasks->last_task = id;
	return &tasks->tasks.at[id];
}

static int apply_fork(struct tasks *tasks, const struct task_change *change)
{
	const struct task *found = add_task(tasks, change->parent.pid, change->parent.tid);

	if (!found)
		return -ENOMEM;

	struct task parent = *found, *child = add_task(tasks, change->pid, change->tid);

	if (!child)
		return -ENOMEM;

	struct address_space *space = &tasks->processes.at[child->process].space;

	child->name = parent.name;
	if (child->process == parent.process)
		return 0;
	if (change->pid == change->tid)
		address_space__clear(space); /* its pid may have been used before */
	if (!change->parent.inherits)
		return 0;
	return address_space__inherit(space, &tasks->processes.at[parent.process].space);
}

static int apply(struct tasks *tasks, const struct task_change *change)
{
	if (change->kind == CHANGE_KERNEL) {
		tasks->kernel_epoch = NO_EPOCH;
		return 0;
	}

	struct task *task = add_task(tasks, change->pid, change->tid);

	if (!task)
		return -ENOMEM;

	struct process *process = &tasks->processes.at[task->process];

	process->epoch = NO_EPOCH;
	switch (change->kind) {
	case CHANGE_MAP:
		return address_space__map(&process->space, &change->mapping);
	case CHANGE_NAME:
		task->name = change->name;
		return 0;
	case CHANGE_FORK:
		return apply_fork(tasks, change);
	default:
		return 0; /* a task is still sampled on its way out */
	}
}

/* Applies the changes that are due before now. */
static int replay(struct tasks *tasks)
{
	change_list *pending = &tasks->pending;

	if (tasks->now >= tasks->horizon &&
	    survey__collect(tasks->survey, tasks->now, pending, &tasks->horizon))
		return -ENOMEM;
	for (; pending->nr && pending->at[0].due < tasks->now;
	     heap__pop(pending, change__is_before)) {
		if (apply(tasks, &pending->at[0]))
			return -ENOMEM;
	}
	tasks->calm_until = pending->nr && pending->at[0].due < tasks->horizon ?
				    pending->at[0].due :
				    tasks->horizon;
	return 0;
}

/* Returns 1 if we know the state of things at @sample, 0 if only perf does, or -ENOMEM. */
static int catch_up(struct tasks *tasks, const struct perf_dlfilter_sample *sample)
{
	u64 time = tasks->by_time ? sample->time : 1;

	/* perf delivers a sample with no time at once, and one that comes late when it comes. */
	if (unlikely(!tasks->survey || !time || time == NO_TIME || time < tasks->now ||
		     tasks->last_epoch >= LAST_EPOCH))
		return 0;
	tasks->now = time;
	if (unlikely(time >= tasks->calm_until) && replay(tasks))
		return -ENOMEM;
	/* At the very time of a change, perf may be on either side of it. Guests are perf's too. */
	return time < tasks->calm_until && is_host_mode(sample->cpumode);
}

static int find_thread(struct tasks *tasks, struct task *task, const struct origin *origin)
{
	struct profile *profile = tasks->profile;
	const char *name = origin->user_epoch == NO_EPOCH ? NULL : task->name;

	if (!name) {
		const struct perf_dlfilter_al *al = perf_dlfilter_fns.resolve_ip(origin->ctx);

		name = al && al->comm ? al->comm : "";
	}
	if (!task->thread ||
	    strcmp(name, profile__text(profile, profile->threads.at[task->thread].name)) != 0) {
		int thread = profile__thread(profile, task->pid, task->tid, name);

		if (thread < 0)
			return thread;
		task->thread = thread;
	}
	task->epoch = origin->user_epoch;
	return 0;
}

int tasks__identify(struct tasks *tasks, struct origin *origin)
{
	const struct perf_dlfilter_sample *sample = origin->sample;
	int known = catch_up(tasks, sample);
	struct task *task = tasks->tasks.nr ? &tasks->tasks.at[tasks->last_task] : NULL;

	if (!task || task->pid != sample->pid || task->tid != sample->tid)
		task = add_task(tasks, sample->pid, sample->tid);
	if (unlikely(known < 0 || !task))
		return -ENOMEM;
	origin->user_epoch = origin->kernel_epoch = NO_EPOCH;
	origin->space = NULL;
	if (known) {
		struct process *process = &tasks->processes.at[task->process];

		if (unlikely(tasks->kernel_epoch == NO_EPOCH))
			tasks->kernel_epoch = ++tasks->last_epoch;
		if (unlikely(process->epoch < tasks->kernel_epoch))
			process->epoch = ++tasks->last_epoch;
		origin->kernel_epoch = tasks->kernel_epoch;
		/* Without a pid, perf finds the process by the thread, and we cannot. */
		if (task->pid != -1) {
			origin->user_epoch = process->epoch;
			origin->space = &process->space;
		}
	}
	if ((origin->user_epoch == NO_EPOCH || task->epoch != origin->user_epoch) &&
	    find_thread(tasks, task, origin))
		return -ENOMEM;
	origin->thread = task->thread;
	return 0;
}

void tasks__exit(struct tasks *tasks)
{
	array__for_each(process, &tasks->processes)
		address_space__clear(&process->space);
	array__exit(&tasks->pending);
	table__exit(&tasks->processes);
	table__exit(&tasks->tasks);
}
