// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/shares.h"

int shares__link(struct shares *shares, location_id location, u32 cell, bool is_self)
{
	if ((cell >= shares->nr && array__resize(shares, (size_t)cell + 1)) ||
	    (location >= shares->first.nr && array__resize(&shares->first, (size_t)location + 1)) ||
	    array__push(&shares->links,
			(struct share_link){ cell, shares->first.at[location], is_self }) < 0)
		return -ENOMEM;
	shares->first.at[location] = shares->links.nr;
	return 0;
}

/* A wait is the own time of the code that waited, not of the marker and the waker above it. */
static stack_id last_code(const struct profile *profile, stack_id stack)
{
	for (; stack; stack = profile->stacks.at[stack].parent) {
		image_id image = profile->locations.at[profile->stacks.at[stack].location].image;

		if (profile->images.at[image].kind != IMAGE_OFF_CPU)
			break;
	}
	return stack;
}

/* @linked gives for each stack the nearest one, itself or above, whose location has links. */
static void add_total(struct shares *shares, const struct profile *profile, total_id id,
		      const stack_id *linked, enum side side, double weight)
{
	const struct stack *stacks = profile->stacks.at;
	stack_id leaf = last_code(profile, profile->totals.at[id].stack);

	for (stack_id at = linked[leaf]; at; at = linked[stacks[at].parent]) {
		for (u32 next = shares->first.at[stacks[at].location]; next;) {
			const struct share_link *link = &shares->links.at[next - 1];
			struct share *share = &shares->at[link->cell];

			if (at == leaf && link->is_self) {
				share->self[side] += weight;
				share->samples = saturating_add(share->samples,
								profile->totals.at[id].count);
			}
			if (share->last != id + 1)
				share->total[side] += weight;
			share->last = id + 1;
			next = link->next;
		}
	}
}

int shares__sum(struct shares *shares, const struct profile *profile,
		const struct share_scale *scales, bool counts_samples)
{
	stack_id *linked = calloc(profile->stacks.nr, sizeof(*linked));

	if (!linked || array__resize(&shares->first, profile->locations.nr)) {
		free(linked);
		return -ENOMEM;
	}
	for (stack_id id = 1; id < profile->stacks.nr; id++) {
		const struct stack *stack = &profile->stacks.at[id];

		linked[id] = shares->first.at[stack->location] ? id : linked[stack->parent];
	}
	array__for_each(total, &profile->totals) {
		enum side side = profile__side(profile, total->labels);
		double scale = scales[total->event].of[side];

		if (scale > 0)
			add_total(shares, profile, total - profile->totals.at, linked, side,
				  scale * (double)(counts_samples ? total->count : total->weight));
	}
	free(linked);
	return 0;
}

void shares__exit(struct shares *shares)
{
	array__exit(shares);
	array__exit(&shares->links);
	array__exit(&shares->first);
}
