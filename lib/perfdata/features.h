/* SPDX-License-Identifier: GPL-2.0-only */
/* What the features of a recording's header say. */
#ifndef FLAME_PERFDATA_FEATURES_H
#define FLAME_PERFDATA_FEATURES_H

#include "perfdata/header.h"
#include "profile/profile.h"

/* Of a feature that is one string; NULL if it is not there. */
const char *header__string(const struct header *header, enum feature feature);

/* Whether the build ids are also of files that have no samples, as with --buildid-all. */
bool header__lists_idle_files(const struct header *header);

/* How many calls the CPU's branch records hold. */
u32 header__lbr_depth(const struct header *header);

/* @time in nanoseconds since 1970, or 0: only "perf record -k" relates its clock to those. */
u64 header__date(const struct header *header, u64 time);

/* Sets the profile's facts, for samples that span @times. Returns 0 or -ENOMEM. */
int header__describe(const struct header *header, struct profile *profile, struct time_span times);

#endif
