/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One pass over the records that perf keeps from a filter, on a thread that runs
 * ahead of perf: how mappings and names change, and what was lost.
 */
#ifndef FLAME_SCRIPT_SURVEY_H
#define FLAME_SCRIPT_SURVEY_H

#include <pthread.h>
#include <stdatomic.h>

#include "changes.h"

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

	struct string_pool strings; /* of the changes */

	pthread_mutex_t lock;
	pthread_cond_t progressed;
	change_list changes; /* not yet collected */
	u64 horizon; /* all changes that are due before this have been found */

	/* For when it is done. */
	int error; /* -EBADMSG if the recording is damaged */
	bool changes_first; /* every change comes before all samples or after them */
	u64 nr_samples, nr_lost, nr_switches;
	struct time_span times;
	u64 nr_throttles, throttled_time;
	TABLE(struct throttled) throttled;
};

/* @recording must outlive the survey. Returns 0 or a negative errno. */
int survey__start(struct survey *survey, const struct recording *recording);

/*
 * Waits until the horizon is past @time, and moves the changes found so far into
 * the heap @pending. Sets *@horizon. Returns 0 or -ENOMEM.
 */
int survey__collect(struct survey *survey, u64 time, change_list *pending, u64 *horizon);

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
