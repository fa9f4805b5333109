/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the threads of two runs match, so that their stacks hang under the same root frames. */
#ifndef FLAME_PROFILE_DIFF_ROOTS_H
#define FLAME_PROFILE_DIFF_ROOTS_H

#include "profile/change.h"

/* Both are pruned, before and after. Returns 0 or -ENOMEM. */
int diff__match_roots(struct profile *sides[NR_SIDES]);

#endif
