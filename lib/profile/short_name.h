/* SPDX-License-Identifier: GPL-2.0-only */
/* Short C++ and Rust names, the same as those of the viewer. */
#ifndef FLAME_PROFILE_SHORT_NAME_H
#define FLAME_PROFILE_SHORT_NAME_H

#include "base/outbuf.h"
#include "profile/profile.h"

/*
 * @name without template arguments, parameters and return type; Rust's "<a::T as b::U>::f"
 * becomes "a::T::f". Returns @name itself or text in @scratch, a memory buffer that it
 * overwrites. NULL when out of memory.
 */
const char *short_name(const char *name, struct outbuf *scratch);

/* Shortens the name of each function. @profile must be rebuilt afterwards. Returns 0 or -ENOMEM. */
int short_name__apply(struct profile *profile);

#endif
