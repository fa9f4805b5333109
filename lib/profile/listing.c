// SPDX-License-Identifier: GPL-2.0-only
#include "profile/listing.h"

function_id profile__outer_function(const struct profile *profile, frame_id frame)
{
	while (profile->frames.at[frame].outer)
		frame = profile->frames.at[frame].outer;
	return profile->frames.at[frame].function;
}

u64 location__distance(const struct location *location, const struct profile *profile, u64 start)
{
	const struct image *image = &profile->images.at[location->image];

	if (profile__is_core_kernel(profile, image))
		return (location->offset - start) % KERNEL_ALIGNMENT;
	if (image->kind == IMAGE_KERNEL)
		return (u64)(location->flags >> LOCATION_DISTANCE_SHIFT) - 1;
	return location->offset - start;
}

u32 profile__instruction_after(const struct profile *profile, listing_id listing, s64 distance)
{
	u32 low = 0, high = profile->instructions.nr;

	while (low < high) {
		u32 middle = low + (high - low) / 2;
		const struct instruction *row = &profile->instructions.at[middle];

		if (row->listing < listing ||
		    (row->listing == listing && row->distance <= distance))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool has_line(const struct profile *profile, frame_id frame, u32 line)
{
	for (; frame; frame = profile->frames.at[frame].outer) {
		if (profile->frames.at[frame].line == line)
			return true;
	}
	return false;
}

int profile__find_instruction(const struct profile *profile, listing_id listing,
			      const struct location *location)
{
	u64 distance = location__distance(location, profile, profile->listings.at[listing].start);
	u32 line = profile->frames.at[location->frame].line;

	if (distance >= profile->listings.at[listing].size)
		return -ENOENT;

	u32 after = profile__instruction_after(profile, listing, (s64)distance);

	if (!after || profile->instructions.at[after - 1].listing != listing)
		return -ENOENT;
	/* With no build id, only the lines tell two builds of a program apart. */
	if (line && !profile->images.at[location->image].build_id &&
	    !has_line(profile, profile->instructions.at[after - 1].frame, line))
		return -ENOENT;
	return (int)after - 1;
}

bool profile__has_ordered_listings(const struct profile *profile)
{
	for (u32 i = 1; i < profile->instructions.nr; i++) {
		const struct instruction *row = &profile->instructions.at[i];

		if (row->listing < row[-1].listing ||
		    (row->listing == row[-1].listing && row->distance <= row[-1].distance))
			return false;
	}
	for (u32 i = 1; i < profile->source_lines.nr; i++) {
		if (profile->source_lines.at[i].listing < profile->source_lines.at[i - 1].listing)
			return false;
	}
	return true;
}

/* Replaces *@id, a string of @from, by the same of @into. Returns whether that worked. */
static bool carry(struct profile *into, const struct profile *from, string_id *id)
{
	int result = profile__string(into, profile__text(from, *id));

	*id = result;
	return result >= 0;
}

/* Each of @ids is 0, or that of a listing that is new to @into, plus one. */
static int merge_rows(struct profile *into, const struct profile *from, const u32 *frames,
		      const u32 *ids)
{
	array__for_each(old, &from->instructions) {
		struct instruction row = *old;

		row.listing = ids[old->listing] - 1;
		row.frame = frames[old->frame];
		if (ids[old->listing] &&
		    (!carry(into, from, &row.text) || array__push(&into->instructions, row) < 0))
			return -ENOMEM;
	}
	array__for_each(old, &from->source_lines) {
		struct source_line row = *old;

		row.listing = ids[old->listing] - 1;
		if (ids[old->listing] &&
		    (!carry(into, from, &row.file) || !carry(into, from, &row.text) ||
		     array__push(&into->source_lines, row) < 0))
			return -ENOMEM;
	}
	return 0;
}

int profile__merge_listings(struct profile *into, const struct profile *from, const u32 *functions,
			    const u32 *frames)
{
	u32 *ids = calloc(from->listings.nr + 1, sizeof(*ids));
	int id = ids ? 0 : -ENOMEM;

	for (u32 i = 0; id >= 0 && i < from->listings.nr; i++) {
		struct listing listing = from->listings.at[i];
		u32 nr_known = into->listings.nr;

		if (!listing.function)
			continue;
		listing.function = functions[listing.function];
		id = carry(into, from, &listing.remark) ?
			     table__intern(&into->listings, &listing,
					   offsetof(struct listing, address)) :
			     -ENOMEM;
		if (id == (int)nr_known)
			ids[i] = id + 1;
	}

	int err = id < 0 ? id : merge_rows(into, from, frames, ids);

	free(ids);
	return err;
}
