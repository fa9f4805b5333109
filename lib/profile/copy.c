// SPDX-License-Identifier: GPL-2.0-only
#include "profile/copy.h"

int profile__copy(struct profile *copy, const struct profile *profile)
{
	const struct timeline *timeline = &profile->timeline;

	array__for_each(string, &profile->strings) {
		if (string_pool__add_bytes(&copy->strings, string->text, string->length) < 0)
			return -ENOMEM;
	}
	copy->timeline = (struct timeline){
		.budget = timeline->budget,
		.shift = timeline->shift,
		.untimed = timeline->untimed,
		.pooled = timeline->pooled,
		.random = timeline->random,
	};
#define COPY(rows) array__append(&copy->rows, &profile->rows)
	return COPY(images) || COPY(functions) || COPY(frames) || COPY(locations) || COPY(stacks) ||
			       COPY(threads) || COPY(labels) || COPY(events) || COPY(totals) ||
			       COPY(timeline.entries) || COPY(timeline.tracks) || COPY(facts) ||
			       COPY(settings) || COPY(notices) || COPY(listings) ||
			       COPY(instructions) || COPY(source_lines) ?
		       -ENOMEM :
		       0;
}
