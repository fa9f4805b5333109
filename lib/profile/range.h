/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps the samples of a stretch of time, as the viewer's range does. */
#ifndef FLAME_PROFILE_RANGE_H
#define FLAME_PROFILE_RANGE_H

#include "base/error.h"
#include "profile/profile.h"

#define FACT_RANGE "range" /* that the profile was cut to */

struct range {
	const char *text; /* as it was given; NULL if it was not */
	u64 from, to; /* nanoseconds after the timeline's first entry; ->to is not part of it */
};

/*
 * Time off the CPU is cut at the edges. @profile's timeline must be sorted, and
 * @name is for messages. Refuses a profile without times, and a range without samples.
 */
int range__apply(const struct range *range, struct profile *profile, const char *name,
		 struct error *error);

#endif
