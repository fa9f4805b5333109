// SPDX-License-Identifier: GPL-2.0-only
#include "common/shape.h"

#include "output/notice.h"
#include "output/text/verdict.h"
#include "profile/merge_facts.h"

/* For a profile that came with no samples. Whoever left them out has said so in a notice. */
static int refuse_empty(struct profile *profile, struct error *error)
{
	const char *cause = profile__get(profile, &profile->facts, FACT_PARTIAL), *remedy = "";

	array__for_each(notice, &profile->notices) {
		if (!cause && !strcmp(profile__text(profile, notice->kind), "selection")) {
			cause = profile__text(profile, notice->cause);
			remedy = profile__text(profile, notice->remedy);
		}
	}
	view__drop_notices(profile, "selection");
	return error__set(error, -ENODATA, "no samples to draw%s%s%s%s", cause ? ": " : "",
			  cause ?: "", *remedy ? ". " : "", remedy);
}

static bool is_side_fact(const char *key)
{
	return !strncmp(key, SIDE_BEFORE " ", sizeof(SIDE_BEFORE)) ||
	       !strncmp(key, SIDE_AFTER " ", sizeof(SIDE_AFTER));
}

static int set_side_fact(struct profile *into, const char *side, const char *key, const char *value)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__printf(&name, "%s %s", side, key);
	if (!value || !outbuf__string(&name) ||
	    profile__set(into, &into->facts, name.data, value) < 0)
		return -ENOMEM;
	return 0;
}

/* Merging blends the facts and notices of both runs, but the viewer also shows each run alone. */
static int describe_side(struct profile *into, const char *side, const struct profile *run)
{
	struct outbuf notices CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	array__for_each(fact, &run->facts) {
		const char *key = profile__text(run, fact->key);

		if (!is_side_fact(key) &&
		    set_side_fact(into, side, key, profile__text(run, fact->value)))
			return -ENOMEM;
	}
	array__for_each(notice, &run->notices) {
		notice__put(notice, run, &notices);
		outbuf__putc(&notices, '\n');
	}
	return run->notices.nr ? set_side_fact(into, side, "notices", outbuf__string(&notices)) : 0;
}

static int compare(struct profile *profile, const struct options *options, const struct view *view,
		   const struct profile *baseline, struct error *error)
{
	const char *partial = profile__get(baseline, &baseline->facts, FACT_PARTIAL);
	struct profile sides CLEANUP(profile__exit) = {};
	u32 nr = 0;

	if (profile__init(&sides) || describe_side(&sides, SIDE_BEFORE, baseline) ||
	    describe_side(&sides, SIDE_AFTER, profile))
		return -ENOMEM;

	int err = diff__apply(&options->diff, view, profile, baseline, error);

	if (err)
		return err;
	/* Either run may have been a comparison. */
	array__for_each(fact, &profile->facts) {
		if (!is_side_fact(profile__text(profile, fact->key)))
			profile->facts.at[nr++] = *fact;
	}
	profile->facts.nr = nr;
	if (partial && profile__set(profile, &profile->facts, FACT_PARTIAL, partial) < 0)
		return -ENOMEM;
	return profile__merge_facts(profile, &sides);
}

/* With no sample of @event left, the view would move on to another one without a word. */
static int check_left(const struct profile *profile, const struct view *view, event_id event,
		      struct error *error)
{
	int left = view__event(view, profile, error);

	if (left == (int)event || left == -ENOMEM)
		return left < 0 ? left : 0;
	return error__set(
		error, -ENODATA,
		"the filters left no samples of %s, but some of other events. Choose one with --event",
		profile__text(profile, profile->events.at[event].name));
}

static int apply_range(struct profile *profile, const struct range *range, const struct view *view,
		       struct error *error)
{
	int event = view__event(view, profile, error);
	int err = event < 0 ? event : range__apply(range, profile, "the input", error);

	return err ?: check_left(profile, view, event, error);
}

static int apply_filters(struct profile *profile, const struct filter *filter,
			 const struct view *view, struct error *error)
{
	const char *hint = profile->threads.nr > 1 && filter->focus.nr ?
				   ". They match functions; to choose threads, use --comms" :
				   "";
	int event = view__event(view, profile, error);
	int err = event < 0 ? event : filter__apply(filter, profile, error);

	if (!err && !profile->totals.nr)
		return error__set(error, -ENODATA, "no samples are left after the filters%s", hint);
	return err ?: check_left(profile, view, event, error);
}

/* --event may leave out modifiers, but the viewer is told the exact name. */
static int settle_event(const struct view *view, struct profile *profile, struct error *error)
{
	int id = view__event(view, profile, error);
	int err = id < 0 ? id : view__notice_roots(view, profile, id);

	if (err || !view->event)
		return err;

	const char *name = profile__text(profile, profile->events.at[id].name);

	return profile__set(profile, &profile->settings, "event", name) < 0 ? -ENOMEM : 0;
}

int shape(struct profile *profile, const struct options *options,
	  const struct output_format *format, const struct profile *baseline,
	  struct opening_view *opening, struct error *error)
{
	const struct view *view = &opening->view;
	struct filter filter = options->filter;

	if (!profile->totals.nr)
		return refuse_empty(profile, error);

	int err =
		opening_view__init(opening, options, profile) ?: timeline__sort(&profile->timeline);

	if (!err && options->range.text)
		err = apply_range(profile, &options->range, view, error);
	if (!err && options->diff.baselines.nr)
		err = compare(profile, options, view, baseline, error);
	filter.base_keeps_callers = format->flags & FORMAT_BASE_CALLERS && opening->picture.reverse;
	err = err ?: apply_filters(profile, &filter, view, error);
	if (!err && format->flags & FORMAT_COMPARES)
		err = verdict__notice_total(profile, view, error);
	return err ?: settle_event(view, profile, error);
}
