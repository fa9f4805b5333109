// SPDX-License-Identifier: GPL-2.0-only
#include "profile/merge_events.h"

#include <math.h>

bool profile__is_folded(const struct profile *profile)
{
	return profile->events.nr == 1 && !profile->events.at[0].name;
}

static void sum_up(const struct profile *profile, event_id event, double *count, double *weight)
{
	*count = *weight = 0;
	array__for_each(total, &profile->totals) {
		if (total->event != event)
			continue;
		*count += (double)total->count;
		*weight += (double)total->weight;
	}
}

/* Rounds to the nearest whole number, but never a positive value to 0. */
static u64 round_weight(double value)
{
	return value >= 0x1p64 ? UINT64_MAX : value >= 1 ? (u64)(value + 0.5) : value > 0;
}

bool profile__estimate_samples(struct profile *folded, const struct profile *recording,
			       event_id event)
{
	double unit = pow(10, folded->events.at[0].decimals), count, weight, sum, unused;

	sum_up(recording, event, &count, &weight);
	sum_up(folded, 0, &unused, &sum);

	double period = weight > 0 && count > 0 ? weight / count : 1;
	bool has_periods = sum / unit > sqrt(count * weight);

	array__for_each(total, &folded->totals) {
		double number = (double)total->weight / unit;

		total->count = round_weight(has_periods ? number / period : number);
		if (!has_periods || unit > 1)
			total->weight = round_weight(has_periods ? number : number * period);
	}
	return has_periods;
}

int profile__take_event(struct profile *profile, const struct profile *model, event_id id)
{
	struct event event = model->events.at[id];

	table__exit(&profile->events);
	return profile__event(profile, profile__text(model, event.name),
			      profile__text(model, event.measure), profile__text(model, event.unit),
			      event.decimals);
}

int profile__adopt_event(struct profile *folded, const struct profile *recording, event_id event)
{
	bool has_periods = profile__estimate_samples(folded, recording, event);

	if (profile__take_event(folded, recording, event))
		return -ENOMEM;
	return profile__noticef(folded, "merge", 0, 0,
				"For exact counts, merge recordings or SVGs.",
				"Folded text names no event, so its numbers are added as %s of %s",
				has_periods ? "periods" : "samples",
				profile__text(recording, recording->events.at[event].name));
}
