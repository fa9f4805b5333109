/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of merging that keeps each event's weights in one unit, and their sum in 64 bits. */
#ifndef FLAME_PROFILE_MERGE_WEIGHTS_H
#define FLAME_PROFILE_MERGE_WEIGHTS_H

#include "profile/profile.h"

/* What the totals of a profile add up to. */
struct weight_sums {
	double samples;
	ARRAY(u64) by_event; /* they stick at UINT64_MAX */
	bool overflowed; /* in weight_sums__add() */
};

/* Returns 0 or -ENOMEM; weight_sums__exit() is safe after either, and on all zeros. */
int weight_sums__init(struct weight_sums *sums, const struct profile *profile);
void weight_sums__exit(struct weight_sums *sums);

/*
 * Adds @weight, which has @decimals, to the sum of @event. That event of @profile gets the
 * larger number of decimals, or as many as leave room for the sum, and its weights are
 * rescaled to match. Returns 0 or -ENOMEM.
 */
int weight_sums__add(struct weight_sums *sums, struct profile *profile, event_id event, u64 weight,
		     u32 decimals);

/* Converts @weight from @from decimals to @to. It is rounded, and sticks at UINT64_MAX. */
u64 weight__rescale(u64 weight, u32 from, u32 to);

#endif
