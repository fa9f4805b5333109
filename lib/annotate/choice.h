/* SPDX-License-Identifier: GPL-2.0-only */
/* Which functions are annotated. Inlined code counts as the function that it is in. */
#ifndef FLAME_ANNOTATE_CHOICE_H
#define FLAME_ANNOTATE_CHOICE_H

#include "profile/filter.h"
#include "profile/view.h"

/* All zeros is none. */
struct choice {
	ARRAY(function_id); /* the hottest first */
	ARRAY(u32) ranks; /* by function: its place in the list plus one, or 0 */
};

/*
 * Chooses the functions that match one of @patterns, or hold inlined code that does. With no
 * patterns: the hottest for the event of @view or, if @to_embed, nearly all the weight of every
 * event and its main callers. Returns 0 or a negative errno; choice__exit() follows either.
 */
int choice__init(struct choice *choice, const struct profile *profile, const struct view *view,
		 const pattern_list *patterns, bool to_embed, struct error *error);
void choice__exit(struct choice *choice);

#endif
