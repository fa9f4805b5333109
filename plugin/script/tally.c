// SPDX-License-Identifier: GPL-2.0-only
#include "tally.h"

#include "records.h"

int tally__event(struct tally *tally, const char *name, const char *measure, const char *unit,
		 u64 rank, const struct stack_recipe *recipe)
{
	if (array__reserve(&tally->events, 1))
		return -ENOMEM;

	int id = profile__event(tally->profile, name, measure, unit, 0);

	if (id == (int)tally->events.nr)
		tally->events.at[tally->events.nr++] =
			(struct event_tally){ .rank = rank, .recipe = recipe };
	else if (id >= 0 && rank < tally->events.at[id].rank)
		tally->events.at[id].rank = rank;
	return id;
}

static int flush(struct tally *tally)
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
	tally->totals[i] =
		(struct total){ sample->stack, sample->thread, event, sample->labels, 1, weight };
	tally->entries[i] = (struct timeline_entry){ sample->time, weight, 0, 1, sample->cpu };
	return tally->nr_waiting == TALLY_BATCH ? flush(tally) : 0;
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

	if (flush(tally) || array__resize(&ranked, nr) || array__resize(&new_id, nr)) {
		array__exit(&ranked);
		return -ENOMEM;
	}
	for (u32 i = 0; i < nr; i++)
		ranked.at[i] =
			(struct ranked_event){ profile->events.at[i], tally->events.at[i], i };
	array__sort(&ranked, compare_ranks);
	for (u32 i = 0; i < nr; i++) {
		profile->events.at[i] = ranked.at[i].event;
		if (ranked.at[i].tally.sole_name)
			profile->events.at[i].name = ranked.at[i].tally.sole_name;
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
	return 0;
}

void tally__exit(struct tally *tally)
{
	array__exit(&tally->events);
}
