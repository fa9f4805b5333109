/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Filters and comparisons edit rows in place, with no care for equal or unused
 * ones. This makes a sound profile of what they leave, in which nothing that was
 * dropped or renamed can still be read.
 */
#ifndef FLAME_PROFILE_REBUILD_H
#define FLAME_PROFILE_REBUILD_H

#include "profile/profile.h"

/* As the stack of a total, it drops that total and its entries in the timeline. */
#define STACK_DROPPED UINT32_MAX

/*
 * Removes dropped totals, takes location 0 out of the stacks, and removes or blanks
 * the rows that no other refers to. @profile is then fit only to be merged into
 * another. Returns 0 or -ENOMEM.
 */
int profile__prune(struct profile *profile);

/* Prunes, and makes equal rows one. Ids change. Returns 0 or -ENOMEM. */
int profile__rebuild(struct profile *profile);

/* Exchanges the contents of two profiles. */
void profile__swap(struct profile *a, struct profile *b);

#endif
