/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The totals of one event, ordered by root frames and then by a preorder walk of
 * the stacks. All that lies below a stack is then one range of entries, whose
 * sum is a subtraction: a call tree can weigh a subtree without visiting it.
 */
#ifndef FLAME_PROFILE_STACK_INDEX_H
#define FLAME_PROFILE_STACK_INDEX_H

#include "profile/change.h"
#include "profile/naming.h"

/* A stack, at its place in the walk. Place 0 is the empty stack. */
struct place {
	location_id location;
	u32 end; /* the first place that is not below this one */
};

struct index_entry {
	u32 roots; /* a list of the naming */
	u32 place;
	total_id total;
};

struct stack_index {
	const struct profile *profile;
	const struct stack *stacks; /* whose parents skip locations that the view does not name */
	struct place *places;
	struct index_entry *entries;
	u32 nr_entries;
	bool by_samples; /* each weight is the count */
	u32 shift; /* sums of weights are divided by 2^shift, lest they overflow */

	u32 *place_after; /* of each stack */
	struct amount *sums[NR_SIDES]; /* of the entries before each one */
	struct stack *own_stacks;
};

/* Returns 0 or -ENOMEM; stack_index__exit() is safe after either, and on all zeros. */
int stack_index__init(struct stack_index *index, struct naming *naming, event_id event,
		      bool by_samples);
void stack_index__exit(struct stack_index *index);

/* The first entry in [@from, @to) whose place is @place or later, else @to. */
u32 stack_index__seek(const struct stack_index *index, u32 from, u32 to, u32 place);

/* The child of @parent that holds @entry. It is @sibling or a later child. */
u32 stack_index__child(const struct stack_index *index, u32 parent, u32 sibling, u32 entry);

/* Adds the entries in [@from, @to) to @sum, with weights divided by 2^shift. */
static inline void stack_index__add(const struct stack_index *index, u32 from, u32 to,
				    struct amount sum[NR_SIDES])
{
	for (u32 side = 0; side < NR_SIDES && index->sums[side]; side++) {
		const struct amount *sums = index->sums[side];

		sum[side].count += sums[to].count - sums[from].count;
		sum[side].weight += sums[to].weight - sums[from].weight;
	}
}

/* The same with whole weights, which stick at UINT64_MAX. */
void stack_index__add_exactly(const struct stack_index *index, u32 from, u32 to,
			      struct amount sum[NR_SIDES]);

#endif
