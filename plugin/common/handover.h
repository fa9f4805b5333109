/* SPDX-License-Identifier: GPL-2.0-only */
/* How flame.so passes its profiles to perf-flame, which does the rest and the talking. */
#ifndef FLAME_COMMON_HANDOVER_H
#define FLAME_COMMON_HANDOVER_H

#include "base/error.h"
#include "profile/profile.h"

/* What goes before each profile. Both ends are of one build. */
struct handover {
	u64 size;
	u64 date; /* for which the result is named, in nanoseconds since 1970 */
	u64 is_last;
};

/* It sorts the timeline of @profile. Returns 0 or a negative errno. */
int handover__send(int fd, struct profile *profile, u64 date, bool is_last);

/* Fills @profile, which is fresh from profile__init(). Returns 1, 0 at the end, or a negative
 * errno. */
int handover__receive(int fd, struct handover *handover, struct profile *profile,
		      struct error *error);

#endif
