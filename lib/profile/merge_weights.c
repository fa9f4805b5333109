// SPDX-License-Identifier: GPL-2.0-only
#include "profile/merge_weights.h"

#include <sys/param.h>

int weight_sums__init(struct weight_sums *sums, const struct profile *profile)
{
	*sums = (struct weight_sums){};
	if (array__resize(&sums->by_event, profile->events.nr))
		return -ENOMEM;
	array__for_each(total, &profile->totals) {
		u64 *sum = &sums->by_event.at[total->event];

		*sum = saturating_add(*sum, total->weight);
		sums->samples += (double)total->count;
	}
	return 0;
}

void weight_sums__exit(struct weight_sums *sums)
{
	array__exit(&sums->by_event);
}

u64 weight__rescale(u64 weight, u32 from, u32 to)
{
	for (; from < to; from++)
		weight = weight > UINT64_MAX / 10 ? UINT64_MAX : weight * 10;
	for (; from > to; from--)
		weight = weight / 10 + (from == to + 1 && weight % 10 >= 5);
	return weight;
}

static void set_decimals(struct profile *profile, event_id event, u32 decimals)
{
	u32 old = profile->events.at[event].decimals;

	array__for_each(total, &profile->totals) {
		if (total->event == event)
			total->weight = weight__rescale(total->weight, old, decimals);
	}
	array__for_each(entry, &profile->timeline.entries) {
		if (profile->totals.at[entry->total].event == event)
			entry->weight = weight__rescale(entry->weight, old, decimals);
	}
	profile->events.at[event].decimals = decimals;
}

int weight_sums__add(struct weight_sums *sums, struct profile *profile, event_id event, u64 weight,
		     u32 decimals)
{
	if (array__resize(&sums->by_event, profile->events.nr))
		return -ENOMEM;

	u32 old = profile->events.at[event].decimals, common = MAX(old, decimals);
	u64 *sum = &sums->by_event.at[event], ours, theirs;

	for (;; common--) {
		ours = weight__rescale(*sum, old, common);
		theirs = weight__rescale(weight, decimals, common);
		if (!common || saturating_add(ours, theirs) < UINT64_MAX)
			break;
	}
	if (common != old)
		set_decimals(profile, event, common);
	sums->overflowed |= ours > UINT64_MAX - theirs;
	*sum = saturating_add(ours, theirs);
	return 0;
}
