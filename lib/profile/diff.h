/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A comparison is one profile whose totals all carry LABEL_SIDE. Both sides keep
 * their true counts and weights: normalising is part of the view.
 */
#ifndef FLAME_PROFILE_DIFF_H
#define FLAME_PROFILE_DIFF_H

#include "profile/filter.h"
#include "profile/view.h"

#define STRIP_HEX_RULE "0x[0-9a-fA-F]+=0x..." /* as for --rename */

/* The strings are the caller's. */
struct diff {
	pattern_list baselines; /* --diff: the names of the older inputs; none for no comparison */
	bool strip_hex;
};

/* Adds @run, baseline @index of @diff, to @before. It leaves @run fit only to be freed. */
int diff__add_baseline(const struct diff *diff, struct profile *before, struct profile *run,
		       u32 index);

/*
 * Turns @profile into its comparison with @before, of the event that @view
 * shows. Both are complete and not yet filtered. Refuses unlike events.
 */
int diff__apply(const struct diff *diff, const struct view *view, struct profile *profile,
		const struct profile *before, struct error *error);

#endif
