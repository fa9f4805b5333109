/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds the listings of its hot functions to a finished profile. It needs nothing of the
 * recording, so it works as well on a profile that was read from an SVG.
 */
#ifndef FLAME_ANNOTATE_ANNOTATE_H
#define FLAME_ANNOTATE_ANNOTATE_H

#include "profile/filter.h"
#include "profile/view.h"
#include "symbols/image_file.h"

struct annotation {
	bool embed; /* --annotate */
	pattern_list functions, source_maps;
};

/* Checks the patterns and the maps. Returns 0 or a negative errno. */
int annotation__check(const struct annotation *annotation, struct error *error);

/*
 * For the functions that choice__init() picks. One whose code cannot be had gets a listing of no
 * size, with a remark. Listings that are there already stay, unless they lack something that is
 * now at hand. Ids may change. Returns 0 or a negative errno.
 */
int annotation__apply(const struct annotation *annotation, struct profile *profile,
		      const struct view *view, struct search_paths paths, bool to_embed,
		      struct error *error);

/* Leaves nothing of the listings, not even their strings. Returns 0 or -ENOMEM. */
int annotation__remove(struct profile *profile);

#endif
