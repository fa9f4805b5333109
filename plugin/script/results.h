/* SPDX-License-Identifier: GPL-2.0-only */
/* Where flame.so's profiles go, and when: to perf-flame or to the user, at the end and on the way.
 */
#ifndef FLAME_SCRIPT_RESULTS_H
#define FLAME_SCRIPT_RESULTS_H

#include "common/series.h"
#include "fold/schedule.h"

struct results {
	const struct options *options;
	int stdout_fd;
	struct delivery *delivery; /* NULL if perf-flame takes them */
	struct series series;
	bool is_scheduled, is_live;
	struct schedule schedule;
	const struct header *header;
	u64 date_offset; /* from the samples' clock, if the header does not tell; 0 until known */
};

/* @options must outlive it. Returns whether it can go ahead, and has said why not. */
bool results__init(struct results *results, const struct options *options, int stdout_fd);

/* Safe on all zeros. */
void results__exit(struct results *results);

/* @engine reads @session. Both stay the caller's. */
void results__follow(struct results *results, struct engine *engine, const struct session *session);

/* If ->is_scheduled: for each sample or tick, before the engine. Returns 0 or a negative errno. */
int results__advance(struct results *results, const struct sample *sample);

/* @profile is all that the engine had left, or NULL. Returns the exit status. */
int results__finish(struct results *results, struct profile *profile);

#endif
