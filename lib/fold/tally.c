// SPDX-License-Identifier: GPL-2.0-only
#include "fold/tally.h"

#include <sys/param.h>

void tally__init(struct tally *tally, struct profile *profile)
{
	*tally = (struct tally){ .profile = profile };
}

int tally__copy(struct tally *tally, struct profile *profile, const struct tally *from)
{
	*tally = (struct tally){ .profile = profile, .stats = from->stats };
	return array__append(&tally->events, &from->events);
}

int tally__event(struct tally *tally, const struct event_spec *spec)
{
	struct profile *profile = tally->profile;

	/* Another kind of core may be described in another unit, and still count the same thing. */
	for (u32 id = 0; id < tally->events.nr; id++) {
		const struct event *event = &profile->events.at[id];
		struct event_tally *sums = &tally->events.at[id];

		if (strcmp(profile__text(profile, event->name), spec->name) != 0 ||
		    strcmp(profile__text(profile, event->measure), spec->measure) != 0)
			continue;
		sums->sole_name = NULL;
		sums->rank = MIN(sums->rank, spec->rank);
		return (int)id;
	}

	struct event_tally sums = { spec->rank, spec->sole_name, .callchain = spec->callchain };

	if (array__reserve(&tally->events, 1) ||
	    profile__event(profile, spec->name, spec->measure, spec->unit, 0) < 0 ||
	    (spec->sole_name && profile__string(profile, spec->sole_name) < 0))
		return -ENOMEM;
	return array__push(&tally->events, sums);
}

int tally__flush(struct tally *tally)
{
	struct profile *profile = tally->profile;
	u32 nr = tally->nr_waiting;

	tally->nr_waiting = 0;
	for (u32 i = 0; i < nr; i++)
		table__prefetch(&profile->totals, &tally->totals[i], offsetof(struct total, count));
	for (u32 i = 0; i < nr; i++) {
		int total = profile__add(profile, tally->totals[i]);

		if (total < 0)
			return total;
		tally->entries[i].total = total;
	}
	for (u32 i = 0; i < nr; i++) {
		if (is_real_time(tally->entries[i].time) &&
		    timeline__add(profile, tally->entries[i]))
			return -ENOMEM;
	}
	return 0;
}

int tally__add(struct tally *tally, const struct placed_sample *sample, event_id event, u64 weight)
{
	struct event_tally *sums = &tally->events.at[event];
	u32 i = tally->nr_waiting++;

	sums->weight = saturating_add(sums->weight, weight);
	sums->flawed[sample->flaw] = saturating_add(sums->flawed[sample->flaw], weight);
	tally->totals[i] = (struct total){ sample->stack,  sample->thread, event,
					   sample->labels, sample->count,  weight };
	tally->entries[i] =
		(struct timeline_entry){ sample->time, weight, 0, sample->count, sample->cpu };
	return tally->nr_waiting == TALLY_BATCH ? tally__flush(tally) : 0;
}

struct ranked_event {
	struct event event;
	struct event_tally tally;
	event_id old_id;
};

static int compare_ranks(const void *left, const void *right)
{
	const struct ranked_event *a = left, *b = right;

	if (a->tally.rank != b->tally.rank)
		return a->tally.rank < b->tally.rank ? -1 : 1;
	return a->old_id < b->old_id ? -1 : 1;
}

int tally__finish(struct tally *tally)
{
	struct profile *profile = tally->profile;
	ARRAY(struct ranked_event) ranked = {};
	ARRAY(event_id) new_id = {};
	u32 nr = tally->events.nr;
	bool moved = false;

	if (tally__flush(tally) || array__resize(&ranked, nr) || array__resize(&new_id, nr)) {
		array__exit(&ranked);
		return -ENOMEM;
	}
	for (u32 i = 0; i < nr; i++)
		ranked.at[i] =
			(struct ranked_event){ profile->events.at[i], tally->events.at[i], i };
	array__sort(&ranked, compare_ranks);
	for (u32 i = 0; i < nr; i++) {
		profile->events.at[i] = ranked.at[i].event;
		tally->events.at[i] = ranked.at[i].tally;
		new_id.at[ranked.at[i].old_id] = i;
		moved |= ranked.at[i].old_id != i;
	}
	table__unhash(&profile->events);
	if (moved) {
		array__for_each(total, &profile->totals)
			total->event = new_id.at[total->event];
		table__unhash(&profile->totals);
	}
	array__exit(&ranked);
	array__exit(&new_id);
	for (u32 i = 0; i < nr; i++) {
		const char *sole_name = tally->events.at[i].sole_name;
		int name = sole_name ? profile__string(profile, sole_name) : 0;

		if (name < 0)
			return name;
		profile->events.at[i].name = (string_id)name ?: profile->events.at[i].name;
	}
	return 0;
}

static void slice__exit(struct tally_slice *slice)
{
	array__exit(&slice->totals);
	timeline__exit(&slice->timeline);
	array__exit(&slice->events);
}

int tally__cut(struct tally *tally, u64 time, u32 nr_kept)
{
	struct profile *profile = tally->profile;
	struct tally_slice slice = { time, .totals.raw = profile->totals.raw, profile->timeline,
				     .stats = tally->stats };

	if (array__reserve(&tally->slices, 1) || array__append(&slice.events, &tally->events))
		return -ENOMEM;
	table__exit(&slice.timeline.tracks);
	tally->slices.at[tally->slices.nr++] = slice;
	table__unhash(&profile->totals);
	profile->totals.raw = (struct array){};
	profile->timeline = (struct timeline){};
	tally->stats = (struct fold_stats){};
	array__for_each(event, &tally->events)
		*event = (struct event_tally){ event->rank, event->sole_name,
					       .callchain = event->callchain };
	if (tally->slices.nr > nr_kept) {
		tally->kept_since = tally->slices.at[0].end;
		slice__exit(tally->slices.at);
		memmove(tally->slices.at, tally->slices.at + 1, --tally->slices.nr * sizeof(slice));
	}
	return 0;
}

static int add_slice(struct tally *tally, const struct tally_slice *slice)
{
	struct profile *profile = tally->profile;

	fold_stats__merge(&tally->stats, &slice->stats);
	for (u32 id = 0; id < slice->events.nr; id++) {
		struct event_tally *sums = &tally->events.at[id];

		sums->weight = saturating_add(sums->weight, slice->events.at[id].weight);
		for (int flaw = 0; flaw < NR_STACK_FLAWS; flaw++)
			sums->flawed[flaw] = saturating_add(sums->flawed[flaw],
							    slice->events.at[id].flawed[flaw]);
	}
	array__for_each(total, &slice->totals) {
		if (profile__add(profile, *total) < 0)
			return -ENOMEM;
	}
	profile->timeline.shift = MAX(profile->timeline.shift, slice->timeline.shift);
	array__for_each(old, &slice->timeline.entries) {
		struct timeline_entry entry = *old;
		int total = table__find(&profile->totals, &slice->totals.at[old->total],
					offsetof(struct total, count));

		entry.total = total;
		if (total < 0 || timeline__add(profile, entry))
			return -ENOMEM;
	}
	return 0;
}

int tally__add_slices(struct tally *tally, const struct tally *from)
{
	array__for_each(slice, &from->slices) {
		if (add_slice(tally, slice))
			return -ENOMEM;
	}
	return 0;
}

void tally__renumber(struct tally *tally, struct copier *copier)
{
	array__for_each(slice, &tally->slices) {
		array__for_each(total, &slice->totals) {
			total->stack = copier__stack(copier, total->stack);
			total->thread = copier__thread(copier, total->thread);
			total->labels = copier__labels(copier, total->labels);
		}
	}
}

void tally__exit(struct tally *tally)
{
	array__for_each(slice, &tally->slices)
		slice__exit(slice);
	array__exit(&tally->slices);
	array__exit(&tally->events);
}
