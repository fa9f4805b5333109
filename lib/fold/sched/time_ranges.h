/* SPDX-License-Identifier: GPL-2.0-only */
/* The ranges of perf's --time. perf applies them to samples; a wait has to be cut to them. */
#ifndef FLAME_FOLD_SCHED_TIME_RANGES_H
#define FLAME_FOLD_SCHED_TIME_RANGES_H

#include "perfdata/header.h"

struct time_range {
	u64 from, to; /* up to, but without, its end */
};

typedef ARRAY(struct time_range) time_ranges;

/*
 * Adds the ranges of @text, or one for all time if that is NULL. perf refuses a @text that makes
 * no sense. @relative is its --reltime. Returns 0 or -ENOMEM.
 */
int time_ranges__parse(time_ranges *ranges, const char *text, bool relative,
		       const struct header *header);

#endif
