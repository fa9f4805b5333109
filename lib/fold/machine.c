// SPDX-License-Identifier: GPL-2.0-only
#include "fold/machine.h"

#include <sys/mman.h>

#include "perfdata/build_ids.h"

/* The address cache keeps a flag beside an epoch, in 32 bits. */
#define LAST_EPOCH (INT32_MAX - 2)

#define FIRST_SWEEP 1024

void machine__init(struct machine *machine, struct profile *profile,
		   const struct resolver *resolver)
{
	*machine = (struct machine){ profile, resolver, .sweep_at = FIRST_SWEEP };
}

void machine__exit(struct machine *machine)
{
	array__for_each(process, &machine->processes)
		maps__exit(&process->maps);
	array__for_each(task, &machine->tasks)
		free(task->name);
	table__exit(&machine->processes);
	table__exit(&machine->tasks);
}

static struct task *find_task(struct machine *machine, s32 pid, s32 tid)
{
	int process =
		table__intern(&machine->processes, &(struct process){ .pid = pid }, sizeof(pid));
	struct task key = { .pid = pid, .tid = tid, .process = process };
	int id = process < 0 ? process :
			       table__intern(&machine->tasks, &key, offsetof(struct task, process));

	if (id < 0)
		return NULL;
	machine->last_task = id;
	return &machine->tasks.at[id];
}

/* Frees the tasks that ended well before @now, and the processes that have no other. */
static int sweep(struct machine *machine, u64 now)
{
	struct machine old CLEANUP(machine__exit) = *machine;

	memset(&machine->processes, 0, sizeof(machine->processes));
	memset(&machine->tasks, 0, sizeof(machine->tasks));
	machine->last_task = 0;
	array__for_each(task, &old.tasks) {
		if (task->exit_time && saturating_add(task->exit_time, EXIT_NANOSECONDS) < now)
			continue;

		struct task *kept = find_task(machine, task->pid, task->tid);

		if (!kept)
			return -ENOMEM;

		struct process *from = &old.processes.at[task->process];
		struct process *to = &machine->processes.at[kept->process];

		if (maps__are_empty(&to->maps))
			*to = *from;
		from->maps = (struct maps){};
		task->process = kept->process;
		*kept = *task;
		task->name = NULL;
	}
	machine->sweep_at = FIRST_SWEEP + 2 * machine->tasks.nr;
	return 0;
}

static int set_name(struct task *task, const char *name)
{
	char *copy = name ? strdup(name) : NULL;

	free(task->name);
	task->name = copy;
	return name && !copy ? -ENOMEM : 0;
}

static int process_mmap(struct maps *maps, const struct record *record)
{
	bool extended = record->type == PERF_RECORD_MMAP2;
	const char *path = record__mapped_path(record);
	bool is_vdso = !strcmp(path, "[vdso]");
	char build_id[BUILD_ID_TEXT_SIZE];

	record__build_id(record, build_id);

	struct map map = {
		.start = RECORD_U64(record, mmap, start),
		.end = RECORD_U64(record, mmap, start) + RECORD_U64(record, mmap, len),
		.offset = is_vdso ? 0 : RECORD_U64(record, mmap, pgoff),
		.inode = extended && !*build_id ? RECORD_U64(record, mmap2, ino) : 0,
		.pid = (s32)RECORD_U32(record, mmap, pid),
		.path = path,
		.build_id = build_id,
	};

	/* To perf, huge pages are anonymous, and a 32-bit program's vDSO has another name. */
	if ((extended && RECORD_U32(record, mmap2, flags) & MAP_HUGETLB) ||
	    (path[0] != '/' && (!is_vdso || map.start <= UINT32_MAX)))
		map.path = "";
	return maps__insert(maps, &map);
}

static int process_fork(struct machine *machine, struct task *child, const struct record *record)
{
	u32 id = child - machine->tasks.at;
	const struct task *parent = find_task(machine, (s32)RECORD_U32(record, fork, ppid),
					      (s32)RECORD_U32(record, fork, ptid));

	child = &machine->tasks.at[id];
	if (!parent || set_name(child, parent->name))
		return -ENOMEM;
	if (child->process == parent->process)
		return 0;

	struct maps *maps = &machine->processes.at[child->process].maps;

	if (child->pid == child->tid)
		maps__exit(maps); /* its pid may have been used before */
	/* perf record marks so the processes that were there before it. Their maps follow. */
	if (record->misc & PERF_RECORD_MISC_FORK_EXEC)
		return 0;
	return maps__inherit(maps, &machine->processes.at[parent->process].maps);
}

int machine__process_record(struct machine *machine, const struct record *record)
{
	bool begins_or_ends = record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT;

	if (record__is_mmap(record) ? record__cpumode(record) == PERF_RECORD_MISC_KERNEL :
				      !begins_or_ends && record->type != PERF_RECORD_COMM) {
		machine->kernel_epoch = NO_EPOCH;
		return 0;
	}
	if (machine->tasks.nr >= machine->sweep_at && sweep(machine, record->time))
		return -ENOMEM;

	u32 tid = begins_or_ends ? RECORD_U32(record, fork, tid) : RECORD_U32(record, comm, tid);
	struct task *task = find_task(machine, (s32)RECORD_U32(record, comm, pid), (s32)tid);
	struct bytes name = bytes__from(record->bytes, offsetof(struct perf_record_comm, comm));

	if (!task)
		return -ENOMEM;

	struct process *process = &machine->processes.at[task->process];

	process->epoch = NO_EPOCH;
	/* A thread that calls exec ends the leader, and goes on under its id. */
	task->exit_time = record->type == PERF_RECORD_EXIT ? record->time : 0;
	switch (record->type) {
	case PERF_RECORD_COMM:
		return set_name(task, bytes__string(&name));
	case PERF_RECORD_FORK:
		return process_fork(machine, task, record);
	case PERF_RECORD_EXIT:
		return 0;
	default:
		return process_mmap(&process->maps, record);
	}
}

void machine__end_epoch(struct machine *machine, s32 pid)
{
	int row = table__find(&machine->processes, &pid, sizeof(pid));

	if (row >= 0)
		machine->processes.at[row].epoch = NO_EPOCH;
}

bool machine__has_forgotten(struct machine *machine, s32 pid)
{
	return table__find(&machine->processes, &pid, sizeof(pid)) == -ENOENT;
}

void machine__forget_threads(struct machine *machine)
{
	machine->kernel_epoch = NO_EPOCH;
	array__for_each(task, &machine->tasks)
		task->thread = 0;
}

static int find_thread(struct machine *machine, struct task *task, u32 epoch)
{
	const struct resolver *resolver = machine->resolver;
	struct profile *profile = machine->profile;
	const char *name =
		epoch != NO_EPOCH && task->name ? task->name : resolver->comm(resolver->state);

	if (!task->thread ||
	    strcmp(name, profile__text(profile, profile->threads.at[task->thread].name)) != 0) {
		int thread = profile__thread(profile, task->pid, task->tid, name);

		if (thread < 0)
			return thread;
		task->thread = thread;
	}
	task->epoch = epoch;
	return 0;
}

int machine__resolve(struct machine *machine, const struct sample *sample, bool in_step,
		     struct sample_context *context)
{
	struct task *task = machine->tasks.nr ? &machine->tasks.at[machine->last_task] : NULL;

	if (!task || task->pid != sample->pid || task->tid != sample->tid)
		task = find_task(machine, sample->pid, sample->tid);
	if (unlikely(!task))
		return -ENOMEM;
	*context = (struct sample_context){ .sample = sample };
	/* A guest has processes of its own. */
	if (likely(in_step && is_host_mode(sample->cpumode) && machine->last_epoch < LAST_EPOCH)) {
		struct process *process = &machine->processes.at[task->process];

		if (unlikely(machine->kernel_epoch == NO_EPOCH))
			machine->kernel_epoch = ++machine->last_epoch;
		if (unlikely(process->epoch < machine->kernel_epoch))
			process->epoch = ++machine->last_epoch;
		context->kernel_epoch = machine->kernel_epoch;
		/* Without a pid, perf finds the process by the thread, and we cannot. */
		if (task->pid != -1) {
			context->user_epoch = process->epoch;
			context->maps = &process->maps;
		}
	}
	if ((context->user_epoch == NO_EPOCH || task->epoch != context->user_epoch) &&
	    find_thread(machine, task, context->user_epoch))
		return -ENOMEM;
	context->thread = task->thread;
	return 0;
}
