/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Processes and threads as they are at each sample: their names and maps, kept up from the
 * side-band records as perf keeps its own.
 *
 * An epoch is a number for one process between two such records: what is learnt of an address
 * in an epoch holds for all of it. A sample whose place among the records is in doubt has no
 * epoch, and perf is asked about each of its addresses.
 */
#ifndef FLAME_FOLD_MACHINE_H
#define FLAME_FOLD_MACHINE_H

#include "fold/maps.h"
#include "fold/resolver.h"
#include "perfdata/sample.h"
#include "profile/profile.h"

#define NO_EPOCH 0

/* A task is still sampled on its way out. One that takes longer is left to perf. */
#define EXIT_NANOSECONDS 1000000000

struct process {
	s32 pid;
	u32 epoch;
	struct maps maps;
};

/* A thread that runs. The profile has one for each name that it is sampled under. */
struct task {
	s32 pid, tid;
	u32 process;
	u32 epoch; /* in which ->thread was found */
	thread_id thread;
	char *name; /* NULL if no record gave it one */
	u64 exit_time; /* 0 while it runs */
};

struct machine {
	struct profile *profile;
	const struct resolver *resolver;
	TABLE(struct process) processes;
	TABLE(struct task) tasks;
	u32 last_task;
	u32 sweep_at; /* the number of tasks at which those that have ended are freed */
	u32 last_epoch;
	u32 kernel_epoch; /* all lower ones are over */
};

/* A sample, with the state of the machine when it was taken. */
struct sample_context {
	const struct sample *sample;
	thread_id thread;
	u32 user_epoch, kernel_epoch;
	const struct maps *maps; /* NULL if only perf knows */
};

/* @profile and @resolver stay the caller's. */
void machine__init(struct machine *machine, struct profile *profile,
		   const struct resolver *resolver);

/* Safe on all zeros. */
void machine__exit(struct machine *machine);

/* For a record of which record__changes_machine() holds. Returns 0 or -ENOMEM. */
int machine__process_record(struct machine *machine, const struct record *record);

/* For a change that has no record: the process has replaced its JIT code. */
void machine__end_epoch(struct machine *machine, s32 pid);

/* A process is forgotten some time after its last thread has ended. */
bool machine__has_forgotten(struct machine *machine, s32 pid);

/* For when the profile has been made anew. It ends all epochs, and so empties the caches. */
void machine__forget_threads(struct machine *machine);

/*
 * Fills in @context. @in_step is whether we have processed just the records that perf has.
 * Returns 0 or -ENOMEM.
 */
int machine__resolve(struct machine *machine, const struct sample *sample, bool in_step,
		     struct sample_context *context);

#endif
