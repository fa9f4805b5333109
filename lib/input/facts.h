/* SPDX-License-Identifier: GPL-2.0-only */
/* What readers say of a profile as a whole. Each returns 0 or -ENOMEM. */
#ifndef FLAME_INPUT_FACTS_H
#define FLAME_INPUT_FACTS_H

#include <inttypes.h>
#include <stdio.h>

#include "profile/profile.h"

/* FACT_DATE or FACT_DURATION. A time of 0 is not known, and is left out. */
static inline int facts__set_time(struct profile *profile, const char *key, u64 nanoseconds)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, nanoseconds);
	return nanoseconds && profile__set(profile, &profile->facts, key, text) < 0 ? -ENOMEM : 0;
}

/* The value that the long option @name has unless the user gives it. */
static inline int facts__set_default(struct profile *profile, const char *name, const char *value)
{
	return profile__set(profile, &profile->settings, name, value) < 0 ? -ENOMEM : 0;
}

#endif
