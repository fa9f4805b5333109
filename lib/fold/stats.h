/* SPDX-License-Identifier: GPL-2.0-only */
/* What is counted beside the samples' weights, for the notices and the profile's facts. */
#ifndef FLAME_FOLD_STATS_H
#define FLAME_FOLD_STATS_H

#include "perfdata/record.h"

enum counter {
	COUNT_RECORDED, /* sample records, whether or not perf's filters have passed them */
	COUNT_FOLDED,
	COUNT_LOST,
	COUNT_THROTTLES,
	COUNT_THROTTLED_TIME, /* in nanoseconds, summed over the events of each CPU or thread */
	COUNT_GUESTS_SEEN,
	COUNT_GUESTS_FOLDED,
	COUNT_WITHOUT_CPU, /* samples that --by cpu cannot place */
	COUNT_NEGATIVE, /* samples whose --weight field is below zero */
	COUNT_WAITS, /* that have ended */
	COUNT_UNPAIRED, /* waits whose end was not recorded */
	COUNT_UNKNOWN_WAKER, /* nanoseconds of sleep */
	COUNT_MISSED_TICKS, /* nanoseconds that --wall has added to its samples */
	NR_COUNTERS,
};

struct fold_stats {
	u64 counts[NR_COUNTERS];
	struct time_span times; /* of the samples that were folded */
};

static inline void fold_stats__add(struct fold_stats *stats, enum counter counter, u64 more)
{
	stats->counts[counter] = saturating_add(stats->counts[counter], more);
}

static inline void fold_stats__merge(struct fold_stats *stats, const struct fold_stats *more)
{
	for (enum counter counter = 0; counter < NR_COUNTERS; counter++)
		fold_stats__add(stats, counter, more->counts[counter]);
	time_span__add(&stats->times, more->times.first);
	time_span__add(&stats->times, more->times.last);
}

#endif
