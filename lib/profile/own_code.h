/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tells the system's code from the user's own: the kernel, system libraries and standard
 * libraries, inlined ones too. tests/fixtures/own-code-cases.txt states the rule, which the
 * viewer shares.
 */
#ifndef FLAME_PROFILE_OWN_CODE_H
#define FLAME_PROFILE_OWN_CODE_H

#include "profile/profile.h"

/* Sets @is_system, which has a place for each frame. Returns 0 or -ENOMEM. */
int own_code__find_system(const struct profile *profile, bool *is_system);

#endif
