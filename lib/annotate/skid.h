/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FLAME_ANNOTATE_SKID_H
#define FLAME_ANNOTATE_SKID_H

#include "profile/profile.h"

/* Whether samples of @event land after their cause. lib/viewer/source has the same rule. */
bool profile__has_skid(const struct profile *profile, event_id event);

#endif
