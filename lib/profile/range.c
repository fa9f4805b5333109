// SPDX-License-Identifier: GPL-2.0-only
#include "profile/range.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "profile/change.h"
#include "profile/rebuild.h"

static bool is_wait(const struct profile *profile, const struct timeline_entry *entry)
{
	const struct stack *stack = &profile->stacks.at[profile->totals.at[entry->total].stack];
	image_id image = profile->locations.at[stack->location].image;

	return entry->weight && profile->images.at[image].kind == IMAGE_OFF_CPU;
}

/* Returns whether any of @entry lies between @from and @to. */
static bool clip(const struct profile *profile, struct timeline_entry *entry, u64 from, u64 to)
{
	if (!is_wait(profile, entry))
		return entry->time >= from && entry->time < to;

	u64 end = MIN(saturating_add(entry->time, entry->weight), to);

	entry->time = MAX(entry->time, from);
	entry->weight = end - entry->time;
	return entry->time < end;
}

static int notice_flaws(struct profile *profile)
{
	const struct timeline *timeline = &profile->timeline;
	u64 all = 0, timed = 0;

	if (timeline->shift)
		return profile__noticef(
			profile, "timeline", 0, 0,
			"For an exact one, draw the recording with a larger --timeline.",
			"--range is an estimate: the timeline has one stack for each %.3g ms of a thread",
			(double)(1ULL << timeline->shift) / 1e6);
	array__for_each(total, &profile->totals)
		all = saturating_add(all, total->count);
	array__for_each(entry, &timeline->entries)
		timed += entry->count;
	if (timed >= all)
		return 0;
	return profile__noticef(profile, "timeline", all - timed, all,
				"The graph without --range holds them.",
				"of the samples are left out: they have no time");
}

/* Makes each total the sum of its entries between @from and @to, and drops the other entries. */
static void sum_entries(struct profile *profile, u64 from, u64 to)
{
	struct timeline *timeline = &profile->timeline;
	u32 nr = 0;

	array__for_each(total, &profile->totals)
		total->count = total->weight = 0;
	array__for_each(entry, &timeline->entries) {
		struct total *total = &profile->totals.at[entry->total];

		if (!clip(profile, entry, from, to))
			continue;
		total->count += entry->count;
		total->weight = saturating_add(total->weight, entry->weight);
		timeline->entries.at[nr++] = *entry;
	}
	timeline->entries.nr = nr;
	array__for_each(total, &profile->totals) {
		if (!total->count && !total->weight)
			total->stack = STACK_DROPPED;
	}
}

static int set_number(struct profile *profile, const char *key, u64 number)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, number);
	return profile__set(profile, &profile->facts, key, text) < 0 ? -ENOMEM : 0;
}

/* @skipped nanoseconds come before the first entry that is left. */
static int describe(struct profile *profile, const struct range *range, u64 skipped)
{
	u64 date, duration;

	if (profile__number(profile, FACT_DATE, &date) &&
	    set_number(profile, FACT_DATE, saturating_add(date, skipped)))
		return -ENOMEM;
	if (profile__number(profile, FACT_DURATION, &duration) &&
	    set_number(profile, FACT_DURATION, MAX(MIN(duration, range->to), skipped) - skipped))
		return -ENOMEM;
	return profile__set(profile, &profile->facts, FACT_RANGE, range->text) < 0 ? -ENOMEM : 0;
}

int range__apply(const struct range *range, struct profile *profile, const char *name,
		 struct error *error)
{
	const struct timeline *timeline = &profile->timeline;

	/* So a baseline that was kept as an SVG takes the same options as the run that drew it. */
	if (!strcmp(range->text, profile__get(profile, &profile->facts, FACT_RANGE) ?: ""))
		return 0;
	if (!timeline->entries.nr || timeline->untimed || profile__is_comparison(profile))
		return error__set(error, -EINVAL,
				  "--range needs the samples' times, and %s has no timeline", name);

	u64 first = timeline->entries.at[0].time;
	u64 last = timeline->entries.at[timeline->entries.nr - 1].time;

	if (notice_flaws(profile))
		return -ENOMEM;
	sum_entries(profile, saturating_add(first, range->from), saturating_add(first, range->to));
	if (!timeline->entries.nr)
		return error__set(error, -ENODATA,
				  "--range %s holds no samples: those of %s are from 0 to %.6g s",
				  range->text, name, (double)(last - first) / 1e9);
	return describe(profile, range, timeline->entries.at[0].time - first) ?:
		       profile__rebuild(profile);
}
