/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When each sample was taken, in a bounded number of entries.
 *
 * Within the budget an entry is one sample. Past it, time is cut into slices of
 * 2^shift nanoseconds, and the samples of one track (thread, event and labels)
 * in one slice become one entry. That entry has their summed count and weight,
 * and the stack of one of them, drawn by weight, so that any range is estimated
 * without bias. The profile's totals stay exact.
 */
#ifndef FLAME_PROFILE_TIMELINE_H
#define FLAME_PROFILE_TIMELINE_H

#include "base/table.h"

#define TIMELINE_DEFAULT_BUDGET 250000

struct profile;

struct timeline_entry {
	u64 time; /* nanoseconds on the recording's clock; for off-CPU time, the span's start */
	u64 weight;
	u32 total; /* gives the stack, thread, event and labels */
	u32 count;
	s32 cpu; /* -1 if not recorded */
};

struct track {
	u32 thread, event, labels;
	u32 open; /* its latest entry plus one */
};

struct timeline {
	ARRAY(struct timeline_entry) entries; /* in time order after timeline__sort() */
	u32 budget; /* 0 keeps nothing */
	u32 shift; /* 0 while exact */
	bool untimed; /* the times only give an order: that of the lines of folded text */

	/* Used only while adding. */
	TABLE(struct track) tracks;
	u32 last_track;
	bool pooled; /* more tracks than the budget holds: threads share theirs */
	u64 random;
};

/* @entry.total must exist. Returns 0 or -ENOMEM. */
int timeline__add(struct profile *profile, struct timeline_entry entry);

/* Call after the last add. Equal times keep their order. Returns 0 or -ENOMEM. */
int timeline__sort(struct timeline *timeline);

void timeline__exit(struct timeline *timeline);

#endif
