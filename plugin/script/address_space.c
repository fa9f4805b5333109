// SPDX-License-Identifier: GPL-2.0-only
#include "address_space.h"

/* The position of the first mapping that ends above @address. */
static u32 first_above(const struct address_space *space, u64 address)
{
	u32 low = 0, high = space->nr;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (space->at[middle].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

int address_space__map(struct address_space *space, const struct mapping *mapping)
{
	if (mapping->start >= mapping->end)
		return 0;
	if (array__reserve(space, 2))
		return -ENOMEM;

	u32 first = first_above(space, mapping->start), after = first, nr = 0;
	struct mapping pieces[3];

	while (after < space->nr && space->at[after].start < mapping->end)
		after++;
	if (first < after && space->at[first].start < mapping->start) {
		pieces[nr] = space->at[first];
		pieces[nr++].end = mapping->start;
	}
	pieces[nr++] = *mapping;
	if (first < after && space->at[after - 1].end > mapping->end) {
		pieces[nr] = space->at[after - 1];
		pieces[nr].offset += mapping->end - pieces[nr].start;
		pieces[nr++].start = mapping->end;
	}
	memmove(space->at + first + nr, space->at + after, (space->nr - after) * sizeof(*pieces));
	memcpy(space->at + first, pieces, nr * sizeof(*pieces));
	space->nr += nr - (after - first);
	return 0;
}

const struct mapping *address_space__find(const struct address_space *space, u64 address)
{
	u32 i = first_above(space, address);

	return i < space->nr && space->at[i].start <= address ? &space->at[i] : NULL;
}
