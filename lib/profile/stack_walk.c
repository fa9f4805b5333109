// SPDX-License-Identifier: GPL-2.0-only
#include "profile/stack_walk.h"

int stack_walk__init(struct stack_walk *walk, struct naming *naming)
{
	*walk = (struct stack_walk){
		.naming = naming,
		.ends = calloc(naming->profile->stacks.nr, sizeof(*walk->ends)),
	};
	return walk->ends ? 0 : -ENOMEM;
}

void stack_walk__exit(struct stack_walk *walk)
{
	array__exit(&walk->path);
	array__exit(&walk->stacks);
	array__exit(&walk->fresh);
	free(walk->ends);
}

static int enter(struct stack_walk *walk, stack_id stack, int list)
{
	if (list < 0 || array__push(&walk->stacks, stack) < 0)
		return -ENOMEM;
	for (; walk->naming->lists.at[list].name != NAMING_END; list++) {
		if (array__push(&walk->path, list) < 0)
			return -ENOMEM;
	}
	walk->ends[stack] = walk->path.nr + 1;
	return 0;
}

int stack_walk__move(struct stack_walk *walk, const struct total *total)
{
	const struct stack *stacks = walk->naming->profile->stacks.at;
	int roots = naming__roots(walk->naming, total);
	bool same_roots = roots == walk->roots;
	stack_id shared = total->stack;

	if (!same_roots) {
		while (walk->stacks.nr)
			walk->ends[walk->stacks.at[--walk->stacks.nr]] = 0;
		walk->path.nr = 0;
		walk->roots = roots;
		if (enter(walk, 0, roots))
			return -ENOMEM;
	}
	for (; !walk->ends[shared]; shared = stacks[shared].parent) {
		if (array__push(&walk->fresh, shared) < 0)
			return -ENOMEM;
	}
	while (walk->stacks.at[walk->stacks.nr - 1] != shared)
		walk->ends[walk->stacks.at[--walk->stacks.nr]] = 0;
	walk->path.nr = walk->ends[shared] - 1;

	int kept = same_roots ? (int)walk->path.nr : 0;

	while (walk->fresh.nr) {
		stack_id stack = walk->fresh.at[--walk->fresh.nr];

		if (enter(walk, stack, naming__location(walk->naming, stacks[stack].location)))
			return -ENOMEM;
	}
	return kept;
}
