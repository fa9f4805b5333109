/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Sums a profile into cells, such as functions, lines or instructions. A sample counts once in
 * the total of each cell that its stack passes through, however deep the recursion.
 */
#ifndef FLAME_ANNOTATE_SHARES_H
#define FLAME_ANNOTATE_SHARES_H

#include "profile/change.h"

struct share {
	double self[NR_SIDES], total[NR_SIDES];
	u64 samples; /* of ->self, on both sides */
	u32 last; /* the last total that was counted, plus one */
};

struct share_link {
	u32 cell, next; /* the next link of the same location, plus one */
	bool is_self;
};

/* What a weight of one event is multiplied by. */
struct share_scale {
	double of[NR_SIDES];
};

/* All zeros has no cells. */
struct shares {
	ARRAY(struct share);
	ARRAY(struct share_link) links;
	ARRAY(u32) first; /* by location: a link, plus one */
};

/* @location is in @cell; with @is_self, so are the samples that end there. Returns 0 or -ENOMEM. */
int shares__link(struct shares *shares, location_id location, u32 cell, bool is_self);

/* @scales is by event. Returns 0 or -ENOMEM. */
int shares__sum(struct shares *shares, const struct profile *profile,
		const struct share_scale *scales, bool counts_samples);

void shares__exit(struct shares *shares);

static inline double share__self(const struct share *share)
{
	return share->self[AFTER] + share->self[BEFORE];
}

static inline double share__total(const struct share *share)
{
	return share->total[AFTER] + share->total[BEFORE];
}

#endif
