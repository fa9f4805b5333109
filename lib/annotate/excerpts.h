/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives listings the lines of source that their code came from, and a few around those. */
#ifndef FLAME_ANNOTATE_EXCERPTS_H
#define FLAME_ANNOTATE_EXCERPTS_H

#include "annotate/source_file.h"

/*
 * For the listings of @profile from @first on, which are code of @binary and have their
 * instructions. @maps are those of --source-map. Returns 0 or -ENOMEM.
 */
int excerpts__add(struct profile *profile, struct binary *binary, listing_id first,
		  const pattern_list *maps);

#endif
