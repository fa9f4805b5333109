/* SPDX-License-Identifier: GPL-2.0-only */
/* Counts the samples that were lost, and the time in which the kernel took none. */
#ifndef FLAME_FOLD_LOSSES_H
#define FLAME_FOLD_LOSSES_H

#include "fold/stats.h"
#include "perfdata/header.h"

/* An event on one CPU or thread. */
struct throttled {
	u64 id;
	u64 since; /* 0 while it runs */
};

struct losses {
	struct fold_stats *stats;
	bool told_twice; /* the kernel counts losses by event, and perf record reports those too */
	u64 by_buffer, by_event;
	TABLE(struct throttled) throttled;
};

/* @stats stay the caller's. losses__exit() is safe on all zeros. */
void losses__init(struct losses *losses, struct fold_stats *stats, const struct header *header);
void losses__exit(struct losses *losses);

/* For any record. Returns 0 or -ENOMEM. */
int losses__process_record(struct losses *losses, const struct record *record);

/* How many events of a CPU or thread have been throttled. */
static inline u32 losses__nr_throttled(const struct losses *losses)
{
	return losses->throttled.nr;
}

#endif
