/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds one profile to another: the files of a fleet, or the sides of a comparison. */
#ifndef FLAME_PROFILE_MERGE_H
#define FLAME_PROFILE_MERGE_H

#include "profile/profile.h"

/*
 * Adds all of @from, which is complete, to @into, which may be fresh. With a
 * @key, each total gets that label, in place of any that it had under @key.
 * Memory follows the distinct rows, so @from can be freed and the next one read.
 *
 * - Equal events are added; weights are scaled to the larger number of decimals.
 * - The timeline keeps to @into's budget, so set that first, and call
 *   timeline__sort() after the last merge. Profiles are placed by their dates, or
 *   else by their clocks; the lines of folded text follow one another.
 * - Facts that differ are listed, the date is the earliest, and the duration the
 *   longest. Equal notices become one, with their share of the whole. Settings
 *   are those of the first profile.
 *
 * Returns 0 or -ENOMEM, after which @into is good only for profile__exit().
 */
int profile__merge(struct profile *into, const struct profile *from, const char *key,
		   const char *value);

#endif
