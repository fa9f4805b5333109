// SPDX-License-Identifier: GPL-2.0-only
#include "common/shape.h"

#include "output/text/verdict.h"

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

static int compare(struct profile *profile, const struct options *options, const struct view *view,
		   const struct profile *baseline, struct error *error)
{
	const char *partial = profile__get(baseline, &baseline->facts, FACT_PARTIAL);

	int err = diff__apply(&options->diff, view, profile, baseline, error);

	if (!err && partial && profile__set(profile, &profile->facts, FACT_PARTIAL, partial) < 0)
		return -ENOMEM;
	return err;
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
