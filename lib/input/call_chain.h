/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns lists of locations, innermost first, into stacks. All zeros is an empty one. */
#ifndef FLAME_INPUT_CALL_CHAIN_H
#define FLAME_INPUT_CALL_CHAIN_H

#include "profile/profile.h"

struct call_chain {
	ARRAY(location_id) frames; /* the caller fills it, and empties it */

	/* The latest stack and its callers, outermost first. Shared callers need no look-up. */
	ARRAY(stack_id) previous;
};

/* The stack of ->frames on top of @base, which is mostly 0; or -ENOMEM. */
static inline int call_chain__stack(struct call_chain *chain, struct profile *profile,
				    stack_id base)
{
	u32 depth = chain->frames.nr, known = chain->previous.nr;
	int stack = (int)base;

	if (array__reserve(&chain->previous, depth))
		return -ENOMEM;
	for (u32 i = 0; i < depth && stack >= 0; i++) {
		struct stack wanted = { stack, chain->frames.at[depth - 1 - i] };

		if (i >= known ||
		    memcmp(&profile->stacks.at[chain->previous.at[i]], &wanted, sizeof(wanted))) {
			known = 0;
			chain->previous.at[i] = profile__stack(profile, stack, wanted.location);
		}
		stack = (int)chain->previous.at[i];
	}
	chain->previous.nr = stack < 0 ? 0 : depth;
	return stack;
}

static inline void call_chain__exit(struct call_chain *chain)
{
	array__exit(&chain->frames);
	array__exit(&chain->previous);
}

#endif
