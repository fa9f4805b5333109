// SPDX-License-Identifier: GPL-2.0-only
#include "input/pprof/facts.h"

#include "input/facts.h"

/* We write facts as comments, "host: box". A partial profile must stay one. */
static int read_comment(struct profile *profile, const char *comment)
{
	static const char *const keys[] = { FACT_HOST, FACT_KERNEL,  FACT_ARCH,
					    FACT_CPU,  FACT_COMMAND, FACT_PARTIAL };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		struct span text = span__of(comment);

		if (span__take_prefix(&text, keys[i]) && span__take_prefix(&text, ": "))
			return profile__set(profile, &profile->facts, keys[i], text.start) < 0 ?
				       -ENOMEM :
				       0;
	}
	return 0;
}

/* The types measure the same samples, so a format that holds one needs no notice of the rest. */
static int open_on(struct profile *profile, event_id id)
{
	const char *name = profile__text(profile, profile->events.at[id].name);
	const char *measure = profile__text(profile, profile->events.at[id].measure);

	if (profile->events.nr == 1)
		return 0;
	return facts__set_default(profile, "event", name) ?:
		       !strcmp(measure, MEASURE_PERIOD) ?
		       0 :
		       facts__set_default(profile, "weight", measure);
}

static int notice_unnamed(struct profile *profile, event_id event)
{
	u64 part = 0, whole = 0;

	array__for_each(total, &profile->totals) {
		if (total->event != event)
			continue;

		location_id leaf = profile->stacks.at[total->stack].location;
		function_id function =
			profile->frames.at[profile->locations.at[leaf].frame].function;

		whole = saturating_add(whole, total->weight);
		if (profile->functions.at[function].flags & FUNCTION_UNNAMED)
			part = saturating_add(part, total->weight);
	}
	if (part <= whole / 20)
		return 0;
	return profile__noticef(
		profile, "symbols", part, whole,
		"Name them with: go tool pprof -proto PROGRAM FILE",
		"of the samples are at addresses that the pprof file has no names for");
}

int pprof_facts__add(const struct pprof_tables *tables)
{
	struct profile *profile = tables->profile;
	event_id shown = UINT32_MAX;
	int err = facts__set_time(profile, FACT_DATE, tables->header.of[TIME]) ?:
			  facts__set_time(profile, FACT_DURATION, tables->header.of[DURATION]);

	array__for_each(comment, &tables->comments)
		err = err ?: read_comment(profile, profile__text(profile, *comment));
	array__for_each(total, &profile->totals)
		shown = total->event < shown ? total->event : shown;
	return err || !profile->totals.nr ? err :
	       open_on(profile, shown)	  ?:
					    notice_unnamed(profile, shown);
}
