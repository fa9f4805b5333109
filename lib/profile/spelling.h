/* SPDX-License-Identifier: GPL-2.0-only */
/* Spells the names that come as text the way that a recording's are spelled. */
#ifndef FLAME_PROFILE_SPELLING_H
#define FLAME_PROFILE_SPELLING_H

#include "profile/profile.h"

/* Whether @symbol, which comes with no file, is surely one that a runtime gave its code. */
bool spelling__is_jit(const char *symbol);

/*
 * The frames of @symbol, which is demangled or, if @image is JIT code, read as jit_name.h says.
 * Returns the innermost, or -ENOMEM.
 */
int spelling__frames(struct profile *profile, const char *symbol, image_id image, bool inlined);

/*
 * Gives today's spelling to what earlier releases and other tools kept as it came: JIT names,
 * and in folded text a tier's suffix and spaces around a name. @profile is then fit only to be
 * merged into another. Returns 0 or -ENOMEM.
 */
int spelling__update(struct profile *profile);

#endif
