/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of profile__merge() for what is said about a recording. Merging returns 0 or -ENOMEM. */
#ifndef FLAME_PROFILE_MERGE_FACTS_H
#define FLAME_PROFILE_MERGE_FACTS_H

#include "profile/profile.h"

int profile__merge_facts(struct profile *into, const struct profile *from);

/* These two come before the totals are merged. */
int profile__merge_settings(struct profile *into, const struct profile *from);
int profile__merge_notices(struct profile *into, const struct profile *from);

#endif
