// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/index.h"

/* Of symbols that share a name, as overloads do. It bounds the work on a damaged profile. */
#define MAX_NAMESAKES 1024

int listing_index__init(struct listing_index *index, const struct profile *profile)
{
	*index = (struct listing_index){ .profile = profile };
	if (array__resize(&index->first, profile->functions.nr) ||
	    array__resize(&index->next, profile->listings.nr))
		return -ENOMEM;
	for (listing_id id = 0; id < profile->listings.nr; id++) {
		u32 *first = &index->first.at[profile->listings.at[id].function];

		index->next.at[id] = *first;
		*first = id + 1;
	}
	return 0;
}

void listing_index__exit(struct listing_index *index)
{
	array__exit(&index->first);
	array__exit(&index->next);
}

int listing_index__find(const struct listing_index *index, const struct location *location)
{
	u32 next = index->first.at[profile__outer_function(index->profile, location->frame)];
	int found = -ENOENT;

	for (u32 nr = 0; next && found < 0 && nr < MAX_NAMESAKES; nr++) {
		found = profile__find_instruction(index->profile, next - 1, location);
		next = index->next.at[next - 1];
	}
	return found;
}
