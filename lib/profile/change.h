/* SPDX-License-Identifier: GPL-2.0-only */
/* How much a part of a comparison changed. Documentation/comparing.txt states the method. */
#ifndef FLAME_PROFILE_CHANGE_H
#define FLAME_PROFILE_CHANGE_H

#include "profile/view.h"

/* With several baselines, the older side is their sum, and stands for their mean. */
#define FACT_RUNS "baseline-runs" /* how many */
#define LABEL_RUN "run" /* which of them, from 1 */
#define MAX_RUNS 100

/* A profile that is no comparison is all AFTER. */
enum side {
	AFTER,
	BEFORE,
	NR_SIDES,
};

struct amount {
	u64 count, weight;
};

/* Of @nr runs, rounded. */
static inline struct amount amount__mean(struct amount sum, u32 nr)
{
	return (struct amount){ sum.count / nr + (sum.count % nr * 2 >= nr),
				sum.weight / nr + (sum.weight % nr * 2 >= nr) };
}

static inline void amount__add(struct amount *sum, struct amount more)
{
	sum->count = saturating_add(sum->count, more.count);
	sum->weight = saturating_add(sum->weight, more.weight);
}

struct comparison {
	bool exists; /* false for a plain profile */
	bool normalized;
	u32 nr_runs; /* that BEFORE is the sum of */
	struct amount whole[NR_SIDES];
	double scale; /* brings a weight of BEFORE to the scale of AFTER */
};

/* Weights on the scale of AFTER. */
struct change {
	double before, after;
	bool significant; /* more than noise */
};

bool profile__is_comparison(const struct profile *profile);
enum side profile__side(const struct profile *profile, labels_id labels);

u32 profile__nr_runs(const struct profile *profile);

/* The run that a total of BEFORE with @labels is from, below @nr_runs. */
u32 profile__run(const struct profile *profile, labels_id labels, u32 nr_runs);

void comparison__init(struct comparison *comparison, const struct profile *profile,
		      const struct view *view, const struct amount whole[NR_SIDES]);

/* The same comparison with the weights as they are. */
struct comparison comparison__unscaled(const struct comparison *comparison);

/* @spread is the variance that differing runs add, over the square of the older weight. */
struct change comparison__judge(const struct comparison *comparison,
				const struct amount part[NR_SIDES], double spread);

/* The same against sampling noise alone. */
static inline struct change comparison__change(const struct comparison *comparison,
					       const struct amount part[NR_SIDES])
{
	return comparison__judge(comparison, part, 0);
}

/* @weight as a share of the whole of AFTER or, if that is empty, of BEFORE. */
double comparison__share(const struct comparison *comparison, double weight);

#endif
