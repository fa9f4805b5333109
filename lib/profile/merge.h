/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds one profile to another: the files of a fleet, or the sides of a comparison. */
#ifndef FLAME_PROFILE_MERGE_H
#define FLAME_PROFILE_MERGE_H

#include "profile/merge_weights.h"

/* A location without its address, for code that is loaded at another one each time. */
struct known_place {
	image_id image;
	frame_id frame;
	u32 flags;
	u32 low_bits; /* of the address, where they are the same each time */
	location_id location; /* not in the key */
};

/*
 * Adds many profiles to one. It remembers what it needs of ->into, so that adding a profile costs
 * no more as the sum grows. Whoever else changes the rows of ->into must set it up anew.
 */
struct merger {
	struct profile *into;
	struct weight_sums sums;
	TABLE(struct known_place) places; /* of the locations before ->next_location */
	location_id next_location;

	/* Only during merger__add(). Each map gives the id in ->into of a row of ->from. */
	const struct profile *from;
	u32 *images, *functions, *frames, *locations, *stacks, *threads, *labels, *events, *totals;
};

/* @into may be fresh. Returns 0 or -ENOMEM; merger__exit() is safe after either, and on all zeros.
 */
int merger__init(struct merger *m, struct profile *into);
void merger__exit(struct merger *m);

/*
 * Adds all of @from, which is complete, to ->into. With a
 * @key, each total gets that label, in place of any that it had under @key.
 * Memory follows the distinct rows, so @from can be freed and the next one read.
 *
 * - Equal events are added; weights are scaled to the larger number of decimals
 *   that leaves room for their sum. If none does, ->sums.overflowed is set.
 * - The timeline keeps to the budget of ->into, so set that first, and call
 *   timeline__sort() after the last merge. Profiles are placed by their dates, or
 *   else by their clocks; the lines of folded text follow one another.
 * - Facts that differ are listed, the date is the earliest, and the duration the
 *   longest. Equal notices become one, with their share of the whole. Settings
 *   are those of the first profile.
 *
 * Returns 0 or -ENOMEM, after which ->into is good only for profile__exit().
 */
int merger__add(struct merger *m, const struct profile *from, const char *key, const char *value);

/* The same for a single profile. */
int profile__merge(struct profile *into, const struct profile *from, const char *key,
		   const char *value);

#endif
