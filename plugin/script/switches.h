/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The records that tell when threads left and got a CPU, began and ended, in
 * time order. It reads in step with perf, so it holds no more than perf does.
 */
#ifndef FLAME_SCRIPT_SWITCHES_H
#define FLAME_SCRIPT_SWITCHES_H

#include "records.h"

enum transition {
	SWITCH_IN,
	SWITCH_OUT,
	SWITCH_PREEMPTED,
	THREAD_BEGINS,
	THREAD_ENDS,
};

struct thread_switch {
	u64 time;
	u64 sequence; /* in the file */
	s32 tid;
	enum transition transition;
};

/* Set ->reader.recording and leave the rest zero. */
struct switches {
	struct record_reader reader;
	ARRAY(struct thread_switch) heap;
	u64 nr_read;
	bool at_end;
};

/* Takes the next one if it is not after @time. Returns 1, 0 or -ENOMEM. */
int switches__next(struct switches *switches, u64 time, struct thread_switch *next);

void switches__exit(struct switches *switches);

#endif
