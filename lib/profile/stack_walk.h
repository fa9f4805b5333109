/* SPDX-License-Identifier: GPL-2.0-only */
/* The named path of one total after another, at the cost of the frames that differ. */
#ifndef FLAME_PROFILE_STACK_WALK_H
#define FLAME_PROFILE_STACK_WALK_H

#include "profile/naming.h"

struct stack_walk {
	ARRAY(u32) path; /* places in the naming's lists, root frames first */

	struct naming *naming;
	int roots;
	u32 *ends; /* for a stack on the path, the path's length there plus one; else 0 */
	ARRAY(stack_id) stacks, fresh;
};

/* Returns 0 or -ENOMEM; stack_walk__exit() is safe after either, and on all zeros. */
int stack_walk__init(struct stack_walk *walk, struct naming *naming);
void stack_walk__exit(struct stack_walk *walk);

/* Makes ->path that of @total. Returns how many of its frames have stayed, or -ENOMEM. */
int stack_walk__move(struct stack_walk *walk, const struct total *total);

/* Makes the next move keep nothing. */
static inline void stack_walk__restart(struct stack_walk *walk)
{
	walk->roots = 0;
}

static inline const struct named_frame *stack_walk__frame(const struct stack_walk *walk, u32 depth)
{
	return &walk->naming->lists.at[walk->path.at[depth]];
}

#endif
