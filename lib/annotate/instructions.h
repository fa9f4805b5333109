/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives listings their instructions, each with its text, its line and what was inlined there. */
#ifndef FLAME_ANNOTATE_INSTRUCTIONS_H
#define FLAME_ANNOTATE_INSTRUCTIONS_H

#include "annotate/binary.h"

/*
 * For the listings of @profile from @first on, which are code of @binary, in order of address.
 * Returns 0 or -ENOMEM.
 */
int instructions__add(struct profile *profile, struct binary *binary, listing_id first);

#endif
