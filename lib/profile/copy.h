/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies a profile row by row, so that ids stay what they are. It need not be complete. */
#ifndef FLAME_PROFILE_COPY_H
#define FLAME_PROFILE_COPY_H

#include "profile/profile.h"

/* @copy is all zeros. Returns 0 or -ENOMEM; profile__exit() is safe after either. */
int profile__copy(struct profile *copy, const struct profile *profile);

#endif
