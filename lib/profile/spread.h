/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How much each function differs between the runs of a baseline, beyond sampling
 * noise. Documentation/comparing.txt states the method.
 */
#ifndef FLAME_PROFILE_SPREAD_H
#define FLAME_PROFILE_SPREAD_H

#include "profile/change.h"

enum extent {
	SELF,
	TOTAL, /* with callees */
	NR_EXTENTS,
};

/* Values for comparison__judge(), by whether the comparison is normalised. */
struct variation {
	double of[NR_EXTENTS][2];
};

/* All zeros is that of a single run. */
struct spread {
	struct variation whole;
	struct string_pool names;
	ARRAY(struct variation) by_name;
};

/* Returns 0 or -ENOMEM; spread__exit() is safe after either. */
int spread__init(struct spread *spread, const struct profile *profile, const struct view *view,
		 event_id event);
void spread__exit(struct spread *spread);

/* The variation of the frames that @view calls @name. Returns 0 or -ENOMEM. */
int spread__find(struct spread *spread, const char *name, struct variation *variation);

static inline struct change variation__judge(const struct variation *variation, enum extent extent,
					     const struct comparison *comparison,
					     const struct amount part[NR_SIDES])
{
	return comparison__judge(comparison, part, variation->of[extent][comparison->normalized]);
}

#endif
