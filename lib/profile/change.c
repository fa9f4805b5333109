// SPDX-License-Identifier: GPL-2.0-only
#include "profile/change.h"

#include <math.h>

/* In standard deviations. Of unchanged frames, about 3 in 1000 go past it. */
#define NOISE_LIMIT 3

bool profile__is_comparison(const struct profile *profile)
{
	array__for_each(label, &profile->labels) {
		if (!strcmp(profile__text(profile, label->key), LABEL_SIDE))
			return true;
	}
	return false;
}

enum side profile__side(const struct profile *profile, labels_id labels)
{
	const char *side = profile__label(profile, labels, LABEL_SIDE);

	return side && !strcmp(side, SIDE_BEFORE) ? BEFORE : AFTER;
}

u32 profile__nr_runs(const struct profile *profile)
{
	u64 nr;

	return profile__number(profile, FACT_RUNS, &nr) && nr && nr <= MAX_RUNS ? nr : 1;
}

u32 profile__run(const struct profile *profile, labels_id labels, u32 nr_runs)
{
	u64 run = strtoull(profile__label(profile, labels, LABEL_RUN) ?: "1", NULL, 10) - 1;

	return run < nr_runs ? run : 0;
}

void comparison__init(struct comparison *comparison, const struct profile *profile,
		      const struct view *view, const struct amount whole[NR_SIDES])
{
	*comparison = (struct comparison){
		.exists = profile__is_comparison(profile),
		.normalized = !view->no_normalize && whole[BEFORE].weight && whole[AFTER].weight &&
			      profile__get(profile, &profile->facts, FACT_BASELINE),
		.whole = { whole[AFTER], whole[BEFORE] },
		.nr_runs = profile__nr_runs(profile),
	};
	comparison->scale = 1.0 / comparison->nr_runs;
	if (comparison->normalized)
		comparison->scale = (double)whole[AFTER].weight / (double)whole[BEFORE].weight;
}

struct comparison comparison__unscaled(const struct comparison *comparison)
{
	struct comparison unscaled = *comparison;

	unscaled.normalized = false;
	unscaled.scale = 1.0 / comparison->nr_runs;
	return unscaled;
}

double comparison__share(const struct comparison *comparison, double weight)
{
	u64 whole = comparison->whole[AFTER].weight ?: comparison->whole[BEFORE].weight;

	return whole ? weight / (double)whole : 0;
}

/* The mean weight of a sample in @part or, if it has none, on its whole side; else 0. */
static double sample_weight(const struct amount *part, const struct amount *whole)
{
	const struct amount *known = part->count && part->weight ? part : whole;

	return known->count ? (double)known->weight / (double)known->count : 0;
}

struct change comparison__judge(const struct comparison *comparison,
				const struct amount part[NR_SIDES], double spread)
{
	double after = (double)part[AFTER].weight;
	double before = (double)part[BEFORE].weight * comparison->scale;
	double a = sample_weight(&part[AFTER], &comparison->whole[AFTER]);
	double b = sample_weight(&part[BEFORE], &comparison->whole[BEFORE]) * comparison->scale;

	a = a > 0 ? a : b;
	b = b > 0 ? b : a;

	/* Had nothing changed, both sides would estimate one weight, with Poisson noise. */
	double pooled = after * b + before * a;
	/* That is too little where a few heavy samples face light ones. */
	double variance = fmax(pooled, after * a + before * b);

	/* Shares of a fixed whole are binomial. */
	if (comparison->normalized && variance > 0)
		variance *= 1 - comparison__share(comparison, pooled / (a + b));
	variance += spread * before * before;

	double difference = after - before;
	bool significant = variance > 0 &&
			   difference * difference > NOISE_LIMIT * NOISE_LIMIT * variance &&
			   /* Scaling rounds. */
			   difference * difference > 1e-24 * after * after;

	return (struct change){ before, after, significant };
}
