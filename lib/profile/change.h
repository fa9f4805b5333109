/* SPDX-License-Identifier: GPL-2.0-only */
/* How much a part of a comparison changed. Documentation/comparing.txt states the method. */
#ifndef FLAME_PROFILE_CHANGE_H
#define FLAME_PROFILE_CHANGE_H

#include "profile/view.h"

/* A profile that is no comparison is all AFTER. */
enum side {
	AFTER,
	BEFORE,
	NR_SIDES,
};

struct amount {
	u64 count, weight;
};

static inline void amount__add(struct amount *sum, struct amount more)
{
	sum->count = saturating_add(sum->count, more.count);
	sum->weight = saturating_add(sum->weight, more.weight);
}

struct comparison {
	bool exists; /* false for a plain profile */
	bool normalized;
	struct amount whole[NR_SIDES];
	double scale; /* brings a weight of BEFORE to the scale of AFTER */
};

/* Weights on the scale of AFTER. */
struct change {
	double before, after;
	bool significant; /* more than sampling noise */
};

bool profile__is_comparison(const struct profile *profile);
enum side profile__side(const struct profile *profile, labels_id labels);

void comparison__init(struct comparison *comparison, const struct profile *profile,
		      const struct view *view, const struct amount whole[NR_SIDES]);
struct change comparison__change(const struct comparison *comparison,
				 const struct amount part[NR_SIDES]);

/* @weight as a share of the whole of AFTER or, if that is empty, of BEFORE. */
double comparison__share(const struct comparison *comparison, double weight);

#endif
