/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Listings hold code and source, but no weight: that stays with the stacks, whose locations
 * are matched with instructions when they are shown. So filters and merges need not know of
 * them. lib/viewer/source/listings.js matches in the same way.
 */
#ifndef FLAME_PROFILE_LISTING_H
#define FLAME_PROFILE_LISTING_H

#include "profile/profile.h"

/* Wherever a kernel is loaded, it has been moved by a multiple of this. */
#define KERNEL_ALIGNMENT 0x10000

static inline bool profile__is_core_kernel(const struct profile *profile, const struct image *image)
{
	return image->kind == IMAGE_KERNEL &&
	       !strcmp(profile__text(profile, image->path), "[kernel.kallsyms]");
}

/* The function that the code at @frame belongs to, whatever was inlined there. */
function_id profile__outer_function(const struct profile *profile, frame_id frame);

/* How far @location is into a symbol at @start, if it is in that symbol at all. */
u64 location__distance(const struct location *location, const struct profile *profile, u64 start);

/* The first instruction of @listing past @distance; else the first of a later listing. */
u32 profile__instruction_after(const struct profile *profile, listing_id listing, s64 distance);

/* The instruction of @listing that @location, one of its function's, is in; or -ENOENT. */
int profile__find_instruction(const struct profile *profile, listing_id listing,
			      const struct location *location);

/* Whether instructions and source lines are in the order that profile.h states. */
bool profile__has_ordered_listings(const struct profile *profile);

/*
 * Adds the listings that @into lacks, but for those whose function is 0. @functions and @frames
 * give the ids in @into of the rows of @from. Returns 0 or -ENOMEM.
 */
int profile__merge_listings(struct profile *into, const struct profile *from, const u32 *functions,
			    const u32 *frames);

#endif
