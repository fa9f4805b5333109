/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Merging adds up only events that have the same name, measure and unit. These functions give a
 * profile the event of another, so that the two can be added or compared: folded text, which names
 * no event, or a baseline whose event has other modifiers.
 */
#ifndef FLAME_PROFILE_MERGE_EVENTS_H
#define FLAME_PROFILE_MERGE_EVENTS_H

#include "profile/profile.h"

/* Whether @profile was read from folded text alone, and so has one event, with no name. */
bool profile__is_folded(const struct profile *profile);

/*
 * A line of folded text has one number, where a recording has two: a count of samples and a sum
 * of periods. This guesses which of them the numbers of @folded are, by whether their sum is nearer
 * (as a ratio) to the samples or to the periods of @event in @recording, and derives the other from
 * that event's mean period. @folded must have no timeline. Returns true if they are periods.
 */
bool profile__estimate_samples(struct profile *folded, const struct profile *recording,
			       event_id event);

/*
 * Gives the only event of @profile the name, measure and unit of event @id of @model.
 * Its decimals are those of @model too, and its weights are not changed. Returns 0 or -ENOMEM.
 */
int profile__take_event(struct profile *profile, const struct profile *model, event_id id);

/*
 * Makes @folded ready to be added to @event of @recording: estimates its samples, takes that
 * event, and adds a notice of the guess. Returns 0 or -ENOMEM.
 */
int profile__adopt_event(struct profile *folded, const struct profile *recording, event_id event);

#endif
