/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * All the results of one run: the last one and, with --every or --last, those before it. These
 * are delivered by a thread of their own, so that a slow disk or reader does not hold up sampling.
 */
#ifndef FLAME_COMMON_SERIES_H
#define FLAME_COMMON_SERIES_H

#include <pthread.h>

#include "common/delivery.h"
#include "common/then.h"

#define SERIES_BACKLOG 8

struct dated_profile {
	struct profile profile;
	u64 date;
};

struct series {
	const struct options *options;
	struct delivery *delivery;
	struct then then;
	/* Set by the caller. Writes that never catch up then count as one that is stuck. */
	bool is_recording;
	int status; /* of the first delivery that has failed */
	u64 nr_written, nr_dropped;

	pthread_t thread;
	bool has_thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct dated_profile backlog[SERIES_BACKLOG]; /* the first is being delivered */
	u32 nr_waiting;
	u64 busy_since;
	bool closing;
};

/* @options and @delivery stay the caller's. */
void series__init(struct series *series, const struct options *options, struct delivery *delivery);

/*
 * Takes what @profile holds. While the backlog is full it waits; but if @is_live, not for a
 * delivery that is stuck: it then drops @profile, and says so.
 */
void series__add(struct series *series, struct profile *profile, u64 date, bool is_live);

/*
 * Waits for the backlog, delivers @last unless that is NULL, and waits for --then. Returns the
 * exit status of it all. It may be called again.
 */
int series__finish(struct series *series, struct profile *last, u64 date);

#endif
