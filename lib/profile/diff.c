// SPDX-License-Identifier: GPL-2.0-only
#include "profile/diff.h"

#include <stdio.h>

#include "base/outbuf.h"
#include "profile/diff_roots.h"
#include "profile/merge.h"
#include "profile/merge_events.h"
#include "profile/pattern.h"
#include "profile/rebuild.h"
#include "profile/spelling.h"

/* What differs from one build or run to the next, as rules of --rename. */
static const char *const unstable_names[] = {
	"\\.(isra|constprop|part|lto_priv|llvm|__uniq|specialized)\\.[0-9A-F]+=",
	"\\.localalias(\\.[0-9]+)?=",
	" \\[clone \\]=", /* what that leaves of a demangled name */
	"\\.cold\\.[0-9]+=.cold",
	"::h[0-9a-f]{16}$|@@?[A-Z]+_[0-9.]+$=", /* Rust's hash; a symbol's version */
	"^\\[(perf|jitted)(-[0-9]+)+\\.(map|so)\\]$=[\\1.\\3]",
};

static const char *event_name(const struct profile *profile, event_id event)
{
	return profile__text(profile, profile->events.at[event].name);
}

/* Go and V8 call their clock "cpu", and speedscope does not say which it has. */
static bool is_any_clock(const char *name, const char *other)
{
	return (!strcmp(name, "cpu") || !strcmp(name, "time")) &&
	       (!strcmp(other, "cpu") || view__alike_events(other, "cpu-clock") ||
		view__alike_events(other, "task-clock"));
}

static bool are_comparable(const char *a, const char *b)
{
	return view__alike_events(a, b) || is_any_clock(a, b) || is_any_clock(b, a);
}

/* The event of @before that is like @event of @after. */
static int like_event(const struct profile *before, const struct profile *after, event_id event,
		      struct error *error)
{
	const char *name = event_name(after, event);
	const char *measure = profile__text(after, after->events.at[event].measure);
	struct view view = { .event = name, .weight = measure };
	struct error unused;
	int found = view__event(&view, before, &unused);

	for (event_id i = 0; found == -ENOENT && i < before->events.nr; i++) {
		view.event = event_name(before, i);
		if (are_comparable(name, view.event))
			found = view__event(&view, before, &unused);
	}
	if (found != -ENOENT)
		return found;
	found = view__event(&(struct view){}, before, error);
	if (found < 0)
		return found;
	if (view__alike_events(name, event_name(before, found)))
		return error__set(error, -EINVAL, "cannot compare: the baseline has no weight '%s'",
				  measure);
	return error__set(
		error, -EINVAL,
		"cannot compare unlike events: %s before, and %s after; record both with one event, or choose a common one with --event",
		event_name(before, found), name);
}

/* Folded text does not say what it counts, so it is like any event. */
static int choose_events(const struct view *view, struct profile *sides[NR_SIDES],
			 event_id events[NR_SIDES], struct error *error)
{
	enum side known = profile__is_folded(sides[AFTER]) ? BEFORE : AFTER;
	int event = view__only_event(view, sides[known], error);

	if (event < 0)
		return event;
	events[known] = event;
	event = known == BEFORE || profile__is_folded(sides[BEFORE]) ?
			0 :
			like_event(sides[BEFORE], sides[AFTER], event, error);
	events[!known] = event;
	return event < 0 ? event : 0;
}

/* Of a comparison that is compared again, the newer side counts. */
static int keep_event(struct profile *profile, event_id event)
{
	array__for_each(total, &profile->totals) {
		if (total->event != event || profile__side(profile, total->labels) == BEFORE)
			total->stack = STACK_DROPPED;
		total->event = 0;
	}
	profile->events.at[0] = profile->events.at[event];
	profile->events.nr = 1;
	profile->timeline.entries.nr = 0;
	return profile__prune(profile);
}

static int notice_modifiers(struct profile *sides[NR_SIDES])
{
	const char *before = event_name(sides[BEFORE], 0), *after = event_name(sides[AFTER], 0);

	if (!strcmp(before, after))
		return 0;
	return profile__noticef(sides[AFTER], "diff", 0, 0,
				"If they cover different code, record both with the same -e.",
				"%s before is compared with %s after", before, after);
}

/* Gives both sides the same event row, so that they merge into one. */
static int match_events(struct profile *sides[NR_SIDES])
{
	enum side known = profile__is_folded(sides[AFTER]) ? BEFORE : AFTER;
	struct profile *model = sides[known], *other = sides[!known];

	if (profile__is_folded(model))
		return 0;
	if (profile__is_folded(other))
		profile__estimate_samples(other, model, 0);
	else if (notice_modifiers(sides))
		return -ENOMEM;
	return profile__take_event(other, model, 0);
}

static int match_names(const struct diff *diff, struct profile *profile, bool as_folded,
		       struct error *error)
{
	int err = spelling__update(profile);

	for (size_t i = 0; !err && i < ARRAY_SIZE(unstable_names); i++)
		err = pattern__rename(unstable_names[i], profile, error);
	if (!err && diff->strip_hex)
		err = pattern__rename(STRIP_HEX_RULE, profile, error);
	if (!err && as_folded)
		err = pattern__rename(";=:", profile, error);
	return err;
}

int diff__add_baseline(const struct diff *diff, struct profile *before, struct profile *run,
		       u32 index)
{
	char number[16];

	if (diff->baselines.nr == 1) {
		profile__swap(before, run);
		return 0;
	}
	snprintf(number, sizeof(number), "%u", index + 1);
	return profile__merge(before, run, LABEL_RUN, number);
}

/* A run that lacks the event would lower the mean. */
static int check_runs(const struct diff *diff, const struct profile *before, struct error *error)
{
	ARRAY(bool) has_samples = {};
	int err = array__resize(&has_samples, diff->baselines.nr);

	for (u32 i = 0; !err && i < before->totals.nr; i++)
		has_samples.at[profile__run(before, before->totals.at[i].labels, has_samples.nr)] =
			true;
	for (u32 i = 0; !err && i < has_samples.nr; i++) {
		if (!has_samples.at[i])
			err = error__set(
				error, -EINVAL,
				"cannot compare: the baseline %s has no samples of %s; make all baselines alike",
				diff->baselines.at[i], event_name(before, 0));
	}
	array__exit(&has_samples);
	return err;
}

static int name_baselines(const struct diff *diff, struct profile *profile)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	pair_list *facts = &profile->facts;
	char runs[16];

	array__for_each(name, &diff->baselines)
		outbuf__printf(&text, "%s%s", text.length ? ", " : "", *name);
	if (!outbuf__string(&text) || profile__set(profile, facts, FACT_BASELINE, text.data) < 0)
		return -ENOMEM;
	/* Either side may have been a comparison. */
	if (diff->baselines.nr == 1 && !profile__get(profile, facts, FACT_RUNS))
		return 0;
	snprintf(runs, sizeof(runs), "%u", diff->baselines.nr);
	return profile__set(profile, facts, FACT_RUNS, runs) < 0 ? -ENOMEM : 0;
}

int diff__apply(const struct diff *diff, const struct view *view, struct profile *profile,
		const struct profile *before, struct error *error)
{
	struct profile old CLEANUP(profile__exit) = {}, both CLEANUP(profile__exit) = {};
	struct profile *sides[NR_SIDES] = { [AFTER] = profile, [BEFORE] = &old };
	bool as_folded = profile__is_folded(profile) || profile__is_folded(before);
	event_id events[NR_SIDES];

	if (profile__init(&old) || profile__init(&both) || profile__merge(&old, before, NULL, NULL))
		return -ENOMEM;

	int err = choose_events(view, sides, events, error);

	for (enum side side = 0; !err && side < NR_SIDES; side++)
		err = keep_event(sides[side], events[side]) ?:
			      match_names(diff, sides[side], as_folded, error);
	err = err ?: check_runs(diff, &old, error);
	if (err)
		return err;
	if (match_events(sides) || diff__match_roots(sides) ||
	    profile__merge(&both, profile, LABEL_SIDE, SIDE_AFTER) ||
	    profile__merge(&both, &old, LABEL_SIDE, SIDE_BEFORE) || name_baselines(diff, &both))
		return -ENOMEM;
	profile__swap(profile, &both);
	return 0;
}
