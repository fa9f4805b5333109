/* SPDX-License-Identifier: GPL-2.0-only */
/* Which boxes the static picture has, and where. */
#ifndef FLAME_OUTPUT_LAYOUT_H
#define FLAME_OUTPUT_LAYOUT_H

#include "output/svg/picture.h"
#include "profile/call_tree.h"
#include "profile/spread.h"

#define PICTURE_MARGIN 10

struct box {
	double x, width; /* in pixels, from the left margin */
	u32 depth;
	struct named_frame frame;
	struct amount total[NR_SIDES]; /* weights are divided by 2^tree.index.shift */
	double spread; /* for comparison__judge() */
};

struct layout {
	struct call_tree tree; /* its names and sums outlive the walk */
	const struct event *event;
	struct spread spread;
	ARRAY(struct box) boxes; /* the root first, and each box before those above it */
	u32 nr_rows;
	u32 nr_rows_cut; /* above those, for being nearly empty */
	double fill; /* the part of the width that the samples fill: below 1 with --total */
	u64 nr_timeless; /* samples that a chart has no place for */

	double pixels[NR_SIDES]; /* for each unit of weight */
	double min_width;
	bool is_capped;
};

/*
 * Starts with the root's box alone. Returns 0 or a negative errno; layout__exit() is safe
 * after either, and on all zeros.
 */
int layout__init(struct layout *layout, const struct profile *profile, const struct view *view,
		 event_id event, const struct picture *picture);
void layout__exit(struct layout *layout);

static inline double layout__width(const struct layout *layout, const struct amount *total)
{
	return (double)total[AFTER].weight * layout->pixels[AFTER] +
	       (double)total[BEFORE].weight * layout->pixels[BEFORE];
}

static inline const char *layout__name(const struct layout *layout, const struct box *box)
{
	return box->depth ? naming__text(&layout->tree.naming, box->frame.name) : NAME_OF_ALL;
}

static inline struct change layout__change(const struct layout *layout, const struct box *box)
{
	return comparison__judge(&layout->tree.comparison, box->total, box->spread);
}

/* The count that stands for @amount. Folded text has only its weights. */
double layout__count(const struct layout *layout, const struct amount *amount);

/* Keeps @box if it is wide enough. Returns 1 if so, 0 or -ENOMEM. */
int layout__add(struct layout *layout, const struct box *box);

/* Adds a box for each node of the call tree. Returns 0 or -ENOMEM. */
int layout__add_tree(struct layout *layout);

/* Call it when all boxes have been added. Returns 0 or -ENOMEM. */
int layout__finish(struct layout *layout, const struct picture *picture);

#endif
