/* SPDX-License-Identifier: GPL-2.0-only */
/* Only equal events merge. These give a profile of one event that of another profile. */
#ifndef FLAME_PROFILE_MERGE_EVENTS_H
#define FLAME_PROFILE_MERGE_EVENTS_H

#include "profile/profile.h"

/* Whether @profile is of folded text alone, and so names no event. */
bool profile__is_folded(const struct profile *profile);

/*
 * The numbers of folded text are counts of samples or sums of periods: whichever
 * brings its total nearer to that of @event. The mean period gives the other.
 * @folded has no timeline. Returns whether they were taken as periods.
 */
bool profile__estimate_samples(struct profile *folded, const struct profile *recording,
			       event_id event);

/* Replaces the only event of @profile by event @id of @model. Returns 0 or -ENOMEM. */
int profile__take_event(struct profile *profile, const struct profile *model, event_id id);

/* Does both, and adds a notice that says so. Returns 0 or -ENOMEM. */
int profile__adopt_event(struct profile *folded, const struct profile *recording, event_id event);

#endif
