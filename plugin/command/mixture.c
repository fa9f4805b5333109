// SPDX-License-Identifier: GPL-2.0-only
#include "command/mixture.h"

#include "profile/change.h"
#include "profile/merge_events.h"

/* The event that is asked for or stored or, if @profile lacks that, its first. */
static int opening_event(const struct options *options, const struct profile *profile)
{
	struct view view = options->view;
	struct error unused;

	if (!view.event)
		view.event = profile__get(profile, &profile->settings, "event");

	int event = view__event(&view, profile, &unused);

	return event == -ENOENT ? view__event(&(struct view){}, profile, &unused) : event;
}

static int adopt(const struct options *options, struct profile *folded,
		 const struct profile *recording)
{
	int event = opening_event(options, recording);

	return event < 0 ? event : profile__adopt_event(folded, recording, event);
}

static int notice_if_unlike(struct mixture *mixture, struct profile *one)
{
	const struct profile *sum = mixture->sum;
	u64 count = 0;

	if (!mixture->event || !*mixture->event) {
		int event = opening_event(mixture->options, sum);

		if (event < 0)
			return event;
		mixture->event = profile__text(sum, sum->events.at[event].name);
	}
	array__for_each(total, &one->totals) {
		if (!strcmp(profile__text(one, one->events.at[total->event].name), mixture->event))
			return 0;
		count = saturating_add(count, total->count);
	}
	return profile__noticef(
		one, "merge", count, count,
		"Record all with the same -e, or see the others with --event.",
		"of the samples are from inputs without %s, and are not added to it",
		*mixture->event ? mixture->event : "folded text");
}

int mixture__admit(struct mixture *mixture, struct profile *one, const char *name,
		   struct error *error)
{
	const struct options *options = mixture->options;
	struct profile *sum = mixture->sum;

	if (!sum->totals.nr || !one->totals.nr)
		return 0;
	/* With --diff only the newer side of each counts. */
	if (!options->diff.baseline && profile__is_comparison(one) != profile__is_comparison(sum))
		return error__set(error, -EINVAL,
				  "cannot add %s to the inputs before it: only %s a comparison",
				  name, profile__is_comparison(one) ? "it is" : "they are");
	if (profile__is_folded(one) && !profile__is_folded(sum) && !one->timeline.moments.nr)
		return adopt(options, one, sum);
	if (profile__is_folded(sum) && !profile__is_folded(one) && !sum->timeline.moments.nr)
		return adopt(options, sum, one);
	return notice_if_unlike(mixture, one);
}
