// SPDX-License-Identifier: GPL-2.0-only
#include "profile/stack_index.h"

#define RADIX_BITS 11
#define RADIX (1U << RADIX_BITS)
#define AHEAD 16 /* items: large profiles are bound by cache misses */

/* In text input, an inlined frame can be a location of its own. */
static bool is_left_out(const struct naming *naming, location_id location)
{
	const struct profile *profile = naming->profile;
	const struct frame *frame = &profile->frames.at[profile->locations.at[location].frame];

	while (frame->outer)
		frame = &profile->frames.at[frame->outer];
	return frame == profile->frames.at || (naming->view->no_inline && frame->inlined);
}

/* Makes each stack that ends in such a location a leaf, with location 0. */
static int bypass_left_out(struct stack_index *index, const struct naming *naming)
{
	const struct profile *profile = index->profile;
	location_id first = 1;

	index->stacks = profile->stacks.at;
	while (first < profile->locations.nr && !is_left_out(naming, first))
		first++;
	if (first == profile->locations.nr)
		return 0;

	struct stack *stacks = calloc(profile->stacks.nr, sizeof(*stacks));

	if (!stacks)
		return -ENOMEM;
	for (stack_id id = 1; id < profile->stacks.nr; id++) {
		stacks[id] = profile->stacks.at[id];
		if (!stacks[stacks[id].parent].location)
			stacks[id].parent = stacks[stacks[id].parent].parent;
		if (is_left_out(naming, stacks[id].location))
			stacks[id].location = 0;
	}
	index->stacks = index->own_stacks = stacks;
	return 0;
}

static int place_stacks(struct stack_index *index)
{
	const struct stack *stacks = index->stacks;
	u32 nr = index->profile->stacks.nr;
	/* First the size of each subtree, then the end of the room that is left in it. */
	u32 *room = calloc(nr, sizeof(*room));

	index->place_after = room;
	index->places = calloc(nr, sizeof(*index->places));
	if (!room || !index->places)
		return -ENOMEM;
	for (stack_id id = 0; id < nr; id++)
		room[id] = 1;
	for (stack_id id = nr - 1; id; id--) {
		if (id > AHEAD)
			__builtin_prefetch(&room[stacks[id - AHEAD].parent]);
		room[stacks[id].parent] += room[id];
	}
	index->places[0].end = room[0];
	for (stack_id id = 1; id < nr; id++) {
		u32 end = room[stacks[id].parent], place = end - room[id];

		if (nr - id > 2 * AHEAD) {
			__builtin_prefetch(&room[stacks[id + 2 * AHEAD].parent]);
			__builtin_prefetch(&index->places[room[stacks[id + AHEAD].parent] - 1]);
		}
		index->places[place] = (struct place){ stacks[id].location, end };
		room[stacks[id].parent] = place;
		room[id] = end;
	}
	return 0;
}

static int list_entries(struct stack_index *index, struct naming *naming, event_id event)
{
	const struct profile *profile = index->profile;
	const struct total *previous = NULL;
	int roots = 0;

	index->entries = calloc(profile->totals.nr + 1, sizeof(*index->entries));
	if (!index->entries)
		return -ENOMEM;
	array__for_each(total, &profile->totals) {
		stack_id stack = total->stack;

		if (total->event != event)
			continue;
		if (!previous || previous->thread != total->thread ||
		    previous->labels != total->labels)
			roots = naming__roots(naming, total);
		if (roots < 0)
			return roots;
		if (index->own_stacks && !index->stacks[stack].location)
			stack = index->stacks[stack].parent;
		index->entries[index->nr_entries++] = (struct index_entry){
			roots,
			index->place_after[stack] - 1,
			total - profile->totals.at,
		};
		previous = total;
	}
	return 0;
}

static u32 digit_of(const struct index_entry *entry, u32 bit)
{
	return (bit < 32 ? entry->place >> bit : entry->roots >> (bit - 32)) % RADIX;
}

static int sort_entries(struct stack_index *index)
{
	u32 nr = index->nr_entries;
	struct index_entry *from = index->entries, *to = calloc(nr + 1, sizeof(*to));
	struct index_entry varying = {};

	if (!to)
		return -ENOMEM;
	for (u32 i = 0; i < nr; i++) {
		varying.place |= from[i].place ^ from[0].place;
		varying.roots |= from[i].roots ^ from[0].roots;
	}
	for (u32 bit = 0; bit < 64;
	     bit = bit < 32 && bit + RADIX_BITS > 32 ? 32 : bit + RADIX_BITS) {
		if (!digit_of(&varying, bit))
			continue;

		u32 starts[RADIX + 1] = {};

		for (u32 i = 0; i < nr; i++)
			starts[digit_of(&from[i], bit) + 1]++;
		for (u32 digit = 0; digit < RADIX; digit++)
			starts[digit + 1] += starts[digit];
		for (u32 i = 0; i < nr; i++)
			to[starts[digit_of(&from[i], bit)]++] = from[i];
		index->entries = to;
		to = from;
		from = index->entries;
	}
	free(to);
	return 0;
}

static struct amount amount_of(const struct stack_index *index, u32 entry, enum side *side)
{
	const struct total *total = &index->profile->totals.at[index->entries[entry].total];

	*side = index->sums[BEFORE] ? profile__side(index->profile, total->labels) : AFTER;
	return (struct amount){ total->count, index->by_samples ? total->count : total->weight };
}

/* Returns false if a sum of weights overflows. */
static bool try_sums(struct stack_index *index)
{
	struct amount sum[NR_SIDES] = {};

	for (u32 i = 0; i < index->nr_entries; i++) {
		enum side side;
		struct amount amount = amount_of(index, i, &side);

		if (index->nr_entries - i > AHEAD)
			__builtin_prefetch(
				&index->profile->totals.at[index->entries[i + AHEAD].total].count);
		sum[side].count += amount.count;
		if (__builtin_add_overflow(sum[side].weight, amount.weight >> index->shift,
					   &sum[side].weight))
			return false;
		index->sums[AFTER][i + 1] = sum[AFTER];
		if (index->sums[BEFORE])
			index->sums[BEFORE][i + 1] = sum[BEFORE];
	}
	return true;
}

int stack_index__init(struct stack_index *index, struct naming *naming, event_id event,
		      bool by_samples)
{
	*index = (struct stack_index){ .profile = naming->profile, .by_samples = by_samples };
	if (bypass_left_out(index, naming) || place_stacks(index) ||
	    list_entries(index, naming, event) || sort_entries(index))
		return -ENOMEM;

	u32 nr_sides = profile__is_comparison(index->profile) ? NR_SIDES : 1;

	for (u32 side = 0; side < nr_sides; side++) {
		index->sums[side] = calloc(index->nr_entries + 1, sizeof(struct amount));
		if (!index->sums[side])
			return -ENOMEM;
	}
	while (!try_sums(index))
		index->shift++;
	return 0;
}

void stack_index__exit(struct stack_index *index)
{
	free(index->places);
	free(index->entries);
	free(index->place_after);
	free(index->sums[AFTER]);
	free(index->sums[BEFORE]);
	free(index->own_stacks);
}

u32 stack_index__seek(const struct stack_index *index, u32 from, u32 to, u32 place)
{
	if (from == to || index->entries[to - 1].place < place)
		return to;
	/* The answer is most often near, so the steps grow before they shrink. */
	for (u32 step = 1; from < to;) {
		u32 half = (to - from) / 2, probe = from + (step - 1 < half ? step - 1 : half);

		if (index->entries[probe].place < place)
			from = probe + 1;
		else
			to = probe;
		step = step <= half ? step * 2 : step;
	}
	return from;
}

u32 stack_index__child(const struct stack_index *index, u32 parent, u32 sibling, u32 entry)
{
	u32 place = index->entries[entry].place;

	if (index->places[sibling].end > place)
		return sibling;

	/* Other roots may own many siblings, and the entry may be deep: come from both ends. */
	stack_id stack = index->profile->totals.at[index->entries[entry].total].stack;

	for (; index->places[sibling].end <= place; sibling = index->places[sibling].end) {
		stack_id above = index->stacks[stack].parent;

		if (index->place_after[above] - 1 == parent)
			return index->place_after[stack] - 1;
		stack = above;
	}
	return sibling;
}

void stack_index__add_exactly(const struct stack_index *index, u32 from, u32 to,
			      struct amount sum[NR_SIDES])
{
	if (!index->shift) {
		stack_index__add(index, from, to, sum);
		return;
	}
	for (; from < to; from++) {
		enum side side;
		struct amount amount = amount_of(index, from, &side);

		sum[side].count = saturating_add(sum[side].count, amount.count);
		sum[side].weight = saturating_add(sum[side].weight, amount.weight);
	}
}
