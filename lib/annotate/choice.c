// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/choice.h"

#include "annotate/shares.h"
#include "profile/listing.h"
#include "profile/pattern.h"

#define LEAST_PRINTED 0.01
#define MAX_PRINTED 20
#define NOT_EMBEDDED 0.01
#define LEAST_CALLER 0.05

struct chooser {
	const struct profile *profile;
	struct shares shares; /* by function */
	ARRAY(struct share_scale) scales;
	ARRAY(bool) matches, holds_match; /* by function */
};

static void chooser__exit(struct chooser *chooser)
{
	shares__exit(&chooser->shares);
	array__exit(&chooser->scales);
	array__exit(&chooser->matches);
	array__exit(&chooser->holds_match);
}

static int match(struct chooser *chooser, const char *pattern, struct error *error)
{
	const struct profile *profile = chooser->profile;
	regex_t regex;
	int err = pattern__compile(&regex, "function", pattern, REG_NOSUB, error);

	if (err)
		return err;
	for (function_id id = 1; id < profile->functions.nr; id++) {
		const char *name = profile__text(profile, profile->functions.at[id].name);

		chooser->matches.at[id] |= !regexec(&regex, name, 0, NULL, 0);
	}
	regfree(&regex);
	return 0;
}

/* Each side of @event, or of every event if that is negative, comes to weigh 1. */
static int weigh(struct chooser *chooser, int event, bool counts_samples)
{
	const struct profile *profile = chooser->profile;

	array__for_each(total, &profile->totals) {
		if (event < 0 || total->event == (event_id)event)
			chooser->scales.at[total->event]
				.of[profile__side(profile, total->labels)] +=
				(double)(counts_samples ? total->count : total->weight);
	}
	array__for_each(scale, &chooser->scales) {
		for (enum side side = 0; side < NR_SIDES; side++)
			scale->of[side] = scale->of[side] > 0 ? 1 / scale->of[side] : 0;
	}
	for (location_id id = 1; id < profile->locations.nr; id++) {
		const struct location *location = &profile->locations.at[id];
		function_id function = profile__outer_function(profile, location->frame);

		if (profile->images.at[location->image].kind >= IMAGE_MARKER)
			continue;
		if (shares__link(&chooser->shares, id, function, true))
			return -ENOMEM;
		for (frame_id at = location->frame; at; at = profile->frames.at[at].outer)
			chooser->holds_match.at[function] |=
				chooser->matches.at[profile->frames.at[at].function];
	}
	return shares__sum(&chooser->shares, profile, chooser->scales.at, counts_samples);
}

static int compare_functions(const void *left, const void *right, void *context)
{
	const struct share *shares = context;
	function_id a = *(const function_id *)left, b = *(const function_id *)right;
	double more = share__self(&shares[b]) - share__self(&shares[a]);

	if (more == 0)
		more = share__total(&shares[b]) - share__total(&shares[a]);
	return more == 0 ? order(a, b) : more > 0 ? 1 : -1;
}

/* @choice holds all functions, in order. */
static void narrow(struct choice *choice, const struct chooser *chooser, bool has_patterns,
		   bool to_embed)
{
	double left = 0;
	u32 nr = 0;

	array__for_each(share, &chooser->shares)
		left += share__self(share);
	array__for_each(function, choice) {
		const struct share *share = &chooser->shares.at[*function];
		bool keep;

		if (has_patterns)
			keep = chooser->holds_match.at[*function];
		else if (to_embed)
			keep = left > NOT_EMBEDDED || share__total(share) >= LEAST_CALLER;
		else
			keep = !nr || (nr < MAX_PRINTED && share__self(share) >= LEAST_PRINTED);
		left -= share__self(share);
		if (keep) {
			choice->ranks.at[*function] = nr + 1;
			choice->at[nr++] = *function;
		}
	}
	choice->nr = nr;
}

int choice__init(struct choice *choice, const struct profile *profile, const struct view *view,
		 const pattern_list *patterns, bool to_embed, struct error *error)
{
	struct chooser chooser CLEANUP(chooser__exit) = { .profile = profile };
	u32 nr_functions = profile->functions.nr;
	int event = view__event(view, profile, error), err = event < 0 ? event : 0;

	*choice = (struct choice){};
	if (array__resize(&choice->ranks, nr_functions) ||
	    array__resize(&chooser.matches, nr_functions) ||
	    array__resize(&chooser.holds_match, nr_functions) ||
	    array__resize(&chooser.scales, profile->events.nr))
		return -ENOMEM;
	array__for_each(pattern, patterns)
		err = err ?: match(&chooser, *pattern, error);
	err = err ?: weigh(&chooser, to_embed ? -1 : event, view__counts_samples(view));
	if (err)
		return err;
	for (function_id id = 1; id < chooser.shares.nr; id++) {
		if (share__total(&chooser.shares.at[id]) > 0 && array__push(choice, id) < 0)
			return -ENOMEM;
	}
	if (choice->nr)
		qsort_r(choice->at, choice->nr, sizeof(*choice->at), compare_functions,
			chooser.shares.at);
	narrow(choice, &chooser, patterns->nr, to_embed);
	if (patterns->nr && !choice->nr)
		return error__set(error, -ENODATA, "no function with samples matches --function");
	return 0;
}

void choice__exit(struct choice *choice)
{
	array__exit(choice);
	array__exit(&choice->ranks);
}
