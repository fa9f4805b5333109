/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One pass over the records that perf keeps from a filter, on a thread of its
 * own: when mappings and names change, and what was lost.
 */
#ifndef FLAME_SCRIPT_SURVEY_H
#define FLAME_SCRIPT_SURVEY_H

#include <pthread.h>
#include <stdatomic.h>

#include "recording.h"

#define EVERY_PROCESS INT32_MIN

/* From this time on, perf may give other answers about this process. */
struct change {
	u64 time;
	s32 pid;
};

struct throttled {
	u64 id;
	u64 since; /* 0 while it runs */
};

struct survey {
	const struct recording *recording;
	pthread_t thread;
	bool running;
	atomic_bool done;
	atomic_bool cancelled;

	/* The results, for when it is done. */
	int error; /* -EBADMSG if the recording is damaged */
	ARRAY(struct change) changes; /* by time */
	bool changes_known; /* perf delivers samples and changes as ->changes says */
	bool needs_time; /* a sample without a time cannot be placed among them */
	u64 nr_samples, nr_lost, nr_switches;
	u64 first_time, last_time;
	u64 nr_throttles, throttled_time;
	TABLE(struct throttled) throttled;
};

/* @recording must outlive the survey. Returns 0 or a negative errno. */
int survey__start(struct survey *survey, const struct recording *recording);

static inline bool survey__is_done(struct survey *survey)
{
	return atomic_load_explicit(&survey->done, memory_order_acquire);
}

void survey__wait(struct survey *survey);

/* Ends it early; its results then cover a part of the recording. */
void survey__cancel(struct survey *survey);

/* Safe on all zeros. */
void survey__exit(struct survey *survey);

#endif
