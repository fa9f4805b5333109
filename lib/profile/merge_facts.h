/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of merging that deals with facts, settings and notices. Each returns 0 or -ENOMEM. */
#ifndef FLAME_PROFILE_MERGE_FACTS_H
#define FLAME_PROFILE_MERGE_FACTS_H

#include "profile/profile.h"

int profile__merge_facts(struct profile *into, const struct profile *from);

/* Call it before the totals are merged: only an empty profile takes settings. */
int profile__merge_settings(struct profile *into, const struct profile *from);

/* @into has @ours samples, and @from has @theirs. */
int profile__merge_notices(struct profile *into, const struct profile *from, double ours,
			   double theirs);

#endif
