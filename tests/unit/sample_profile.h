/* SPDX-License-Identifier: GPL-2.0-only */
/* Seeded profiles that use every field of the model, and their comparison. */
#ifndef FLAME_TESTS_UNIT_SAMPLE_PROFILE_H
#define FLAME_TESTS_UNIT_SAMPLE_PROFILE_H

#include "profile/profile.h"

/* Initialises @profile with about @size rows in each of the long tables. */
void sample_profile__fill(struct profile *profile, u64 seed, u32 size);

bool sample_profile__equal(const struct profile *a, const struct profile *b);

#endif
