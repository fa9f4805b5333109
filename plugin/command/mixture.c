// SPDX-License-Identifier: GPL-2.0-only
#include "command/mixture.h"

#include "profile/change.h"
#include "profile/merge_events.h"

int mixture__init(struct mixture *mixture, const struct options *options, struct profile *sum)
{
	*mixture = (struct mixture){ .options = options };
	return merger__init(&mixture->merger, sum);
}

void mixture__exit(struct mixture *mixture)
{
	merger__exit(&mixture->merger);
}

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

static bool is_same(const struct profile *a, string_id of_a, const struct profile *b,
		    string_id of_b)
{
	return !strcmp(profile__text(a, of_a), profile__text(b, of_b));
}

static int notice_if_unlike(struct mixture *mixture, struct profile *one)
{
	const struct profile *sum = mixture->merger.into;
	const struct event *shown = &mixture->event;
	bool has_name = false;
	u64 count = 0;

	if (!shown->name) {
		int event = opening_event(mixture->options, sum);

		if (event < 0)
			return event;
		mixture->event = sum->events.at[event];
	}
	array__for_each(total, &one->totals) {
		const struct event *event = &one->events.at[total->event];

		count = saturating_add(count, total->count);
		if (!is_same(one, event->name, sum, shown->name))
			continue;
		if (is_same(one, event->measure, sum, shown->measure) &&
		    is_same(one, event->unit, sum, shown->unit))
			return 0;
		has_name = true;
	}

	const char *name = shown->name ? profile__text(sum, shown->name) : "folded text";

	if (mixture->options->picture.flamechart &&
	    profile__is_folded(one) != profile__is_folded(sum))
		return profile__noticef(
			one, "merge", count, count, "Leave out --flamechart.",
			"of the samples are not added to %s: a flame chart cannot mix lines of folded text with times",
			name);
	if (has_name)
		return profile__noticef(
			one, "merge", count, count,
			"Make all with the same --weight, or the same perf script -F.",
			"of the samples are from inputs that do not weigh %s in %s, and are not added to it",
			name, profile__text(sum, shown->unit));
	return profile__noticef(
		one, "merge", count, count,
		"Record all with the same -e, or see the others with --event.",
		"of the samples are from inputs without %s, and are not added to it", name);
}

/* Lest the sum pass for one that --range has cut, when only @other was. */
static int note_uncut(struct profile *profile, const struct profile *other)
{
	if (profile__get(profile, &profile->facts, FACT_RANGE) ||
	    !profile__get(other, &other->facts, FACT_RANGE))
		return 0;
	return profile__set(profile, &profile->facts, FACT_RANGE, "all") < 0 ? -ENOMEM : 0;
}

static int admit(struct mixture *mixture, struct profile *one, const char *name,
		 struct error *error)
{
	const struct options *options = mixture->options;
	struct profile *sum = mixture->merger.into;

	if (!sum->totals.nr || !one->totals.nr)
		return 0;
	/* With --diff only the newer side of each counts. */
	if (!options->diff.baselines.nr &&
	    profile__is_comparison(one) != profile__is_comparison(sum))
		return error__set(error, -EINVAL,
				  "cannot add %s to the inputs before it: only %s a comparison",
				  name, profile__is_comparison(one) ? "it is" : "they are");
	if (!options->diff.baselines.nr && profile__nr_runs(one) != profile__nr_runs(sum))
		return error__set(
			error, -EINVAL,
			"cannot add %s to the inputs before it: it has another number of baselines",
			name);
	if (note_uncut(one, sum) || note_uncut(sum, one))
		return -ENOMEM;
	if (profile__is_folded(one) && !profile__is_folded(sum) && !one->timeline.entries.nr)
		return adopt(options, one, sum);
	if (profile__is_folded(sum) && !profile__is_folded(one) && !sum->timeline.entries.nr) {
		merger__exit(&mixture->merger);
		return adopt(options, sum, one) ?: merger__init(&mixture->merger, sum);
	}
	return notice_if_unlike(mixture, one);
}

/* As in a single input: folded text is refused, while a recording can still be drawn by samples. */
static int report_overflow(struct profile *sum, const char *name, struct error *error)
{
	if (profile__is_folded(sum))
		return error__set(error, -EOVERFLOW,
				  "%s brings the sum of the counts past the limit of 2^64", name);
	array__for_each(notice, &sum->notices) {
		if (!strcmp(profile__text(sum, notice->kind), "overflow"))
			return 0;
	}
	return profile__noticef(
		sum, "overflow", 0, 0, "Use --weight samples.",
		"The inputs add up to more than 64 bits hold, so shares are not exact");
}

int mixture__add(struct mixture *mixture, struct profile *one, const char *key, const char *name,
		 struct error *error)
{
	struct merger *merger = &mixture->merger;
	int err = admit(mixture, one, name, error);

	if (err)
		return err;
	/* An order of lines cannot be made coarser. */
	if (one->timeline.untimed)
		merger->into->timeline.budget = INT32_MAX;
	err = merger__add(merger, one, key, name);
	return err ?: merger->sums.overflowed ? report_overflow(merger->into, name, error) : 0;
}
