/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The frames of a flame graph that is only a picture: one of flamegraph.pl, of inferno, or of
 * --static. Functions return 0 or a negative errno.
 */
#ifndef FLAME_INPUT_SVG_BOXES_H
#define FLAME_INPUT_SVG_BOXES_H

#include "input/count.h"
#include "input/lines.h"

struct svg_box {
	double left, right,
		y; /* in any unit; of our own, ->left is only an order, and ->right infinite */
	string_id name; /* of the profile */
	struct count count;
	double percent; /* of the root's width, by its title */
	bool is_all; /* its title is that of the root */
};

typedef ARRAY(struct svg_box) svg_boxes;

/* Finds the boxes in the XML that waits in @lines. It is -ENOENT, with no message, if it has none.
 */
int svg_boxes__parse(svg_boxes *boxes, struct lines *lines, struct profile *profile);

/* Fills @profile with the stacks that @boxes show. Their order changes. */
int svg_boxes__to_stacks(svg_boxes *boxes, struct lines *lines, struct profile *profile);

#define IS_FLAME_CHART \
	"is a flame chart, which leaves out every call that was brief: give what it was drawn from"

#endif
