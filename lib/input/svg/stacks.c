// SPDX-License-Identifier: GPL-2.0-only
/* Nothing but its place ties a frame to its caller: the box under its middle, in the row before. */
#include <math.h>

#include "input/frame_name.h"
#include "input/svg/boxes.h"

#define MAX_DECIMALS 9

/* What is worked out for each box. */
struct node {
	stack_id stack;
	u64 weight, in_callees;
	u32 nr_callees;
};

struct builder {
	struct lines *lines;
	struct profile *profile;
	const struct svg_box *boxes; /* the root first, then row by row from left to right */
	struct node *nodes;
	u32 nr;
	int decimals;
	ARRAY(u32) latest; /* by stack: the latest box that has it */
};

static int compare_places(const void *left, const void *right)
{
	const struct svg_box *a = left, *b = right;

	return (a->y > b->y) - (a->y < b->y) ?: (a->left > b->left) - (a->left < b->left);
}

static bool is_root(const struct profile *profile, const struct svg_box *box,
		    const struct svg_box *neighbour)
{
	return (box == neighbour || box->y != neighbour->y) &&
	       span__starts_with(span__of(profile__text(profile, box->name)), "all");
}

/* Puts the root first, whether the graph grows up or down. Returns whether there is one. */
static bool sort_rows(svg_boxes *boxes, const struct profile *profile)
{
	u32 nr = 0;

	/* A box that was rounded to no width may be on either of two: it counts as too thin. */
	array__for_each(box, boxes) {
		if (box->right > box->left)
			boxes->at[nr++] = *box;
	}
	boxes->nr = nr;
	if (!nr)
		return false;
	array__sort(boxes, compare_places);

	const struct svg_box *top = boxes->at, *bottom = top + nr - 1;
	bool on_top = is_root(profile, top, top + (nr > 1));

	if (!is_root(profile, bottom, bottom - (nr > 1)) || (on_top && top->is_all))
		return on_top;
	array__for_each(box, boxes)
		box->y = -box->y;
	array__sort(boxes, compare_places);
	return true;
}

static int refuse_layout(struct builder *builder, u32 index)
{
	return lines__fail(builder->lines, -EINVAL,
			   "is a flame graph whose frames do not fit on one another, at '%.60s'",
			   profile__text(builder->profile, builder->boxes[index].name));
}

/*
 * A flame graph has its boxes sorted by name, with suffixes that the titles lack. So one name may
 * be there twice, but what stands between the two begins with it. In a chart anything may.
 */
static bool is_out_of_order(struct builder *builder, u32 index)
{
	const struct profile *profile = builder->profile;
	const char *name = profile__text(profile, builder->boxes[index].name);

	return !span__starts_with(span__of(profile__text(profile, builder->boxes[index - 1].name)),
				  name);
}

static int add_node(struct builder *builder, u32 index, u32 caller)
{
	struct profile *profile = builder->profile;
	struct node *node = &builder->nodes[index], *under = &builder->nodes[caller];
	int location = frame_name__folded_location(
		profile, span__of(profile__text(profile, builder->boxes[index].name)));
	int stack = location < 0 ? location : profile__stack(profile, under->stack, location);

	if (stack < 0 || array__resize(&builder->latest, profile->stacks.nr))
		return -ENOMEM;
	if (builder->latest.at[stack] >= index - under->nr_callees &&
	    is_out_of_order(builder, index))
		return lines__fail(builder->lines, -EINVAL, IS_FLAME_CHART);
	builder->latest.at[stack] = index;
	node->stack = stack;
	under->in_callees = saturating_add(under->in_callees, node->weight);
	under->nr_callees++;
	return 0;
}

static int link_rows(struct builder *builder)
{
	const struct svg_box *boxes = builder->boxes;
	u32 caller = 0, row = 0; /* @row is where that of the current box begins */
	int err = 0;

	for (u32 i = 1; !err && i < builder->nr; i++) {
		double middle = isfinite(boxes[i].right) ? (boxes[i].left + boxes[i].right) / 2 :
							   boxes[i].left;

		if (boxes[i].y != boxes[row].y) {
			caller = row;
			row = i;
		}
		while (caller + 1 < row && boxes[caller + 1].left <= middle)
			caller++;
		err = middle < boxes[caller].left || middle > boxes[caller].right ?
			      refuse_layout(builder, i) :
			      add_node(builder, i, caller);
	}
	return err;
}

static int weigh(struct builder *builder)
{
	for (u32 i = 0; i < builder->nr; i++) {
		int decimals = -builder->boxes[i].count.exponent;

		if (decimals > builder->decimals)
			builder->decimals = decimals < MAX_DECIMALS ? decimals : MAX_DECIMALS;
	}
	for (u32 i = 0; i < builder->nr; i++) {
		if (!count__scale(builder->boxes[i].count, builder->decimals,
				  &builder->nodes[i].weight))
			return lines__fail(builder->lines, -EFBIG,
					   "has a count past the limit of 2^64");
	}
	return profile__event(builder->profile, "", MEASURE_PERIOD, "samples", builder->decimals);
}

/* What a box has beyond its callees is its own. */
static int add_totals(struct builder *builder)
{
	for (u32 i = 0; i < builder->nr; i++) {
		const struct node *node = &builder->nodes[i];
		struct total total = { .stack = node->stack,
				       .weight = node->weight - node->in_callees };

		/* Each count may have been rounded up. */
		if (node->in_callees > saturating_add(node->weight, node->nr_callees))
			return refuse_layout(builder, i);
		if (node->in_callees >= node->weight)
			continue;
		count__scale((struct count){ total.weight, -builder->decimals }, 0, &total.count);
		if (profile__add(builder->profile, total) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int add_notices(struct builder *builder)
{
	const char *name = builder->lines->input->name;
	bool by_count = true;

	for (u32 i = 0; i < builder->nr; i++)
		by_count &= !(fabs(100.0 * (double)builder->nodes[i].weight /
					   (double)builder->nodes[0].weight -
				   builder->boxes[i].percent) > 5);
	if (!by_count &&
	    profile__noticef(
		    builder->profile, "picture", 0, 0, "Draw it again without --static.",
		    "The frames of %s are as wide as a weight that it does not hold; here they are as wide as their samples",
		    name))
		return -ENOMEM;
	return profile__noticef(
		builder->profile, "picture", 0, 0, "For all of them, read what it was drawn from.",
		"%s is only a picture: frames too thin to be drawn are not in it, and count as their callers",
		name);
}

int svg_boxes__to_stacks(svg_boxes *boxes, struct lines *lines, struct profile *profile)
{
	if (!sort_rows(boxes, profile))
		return lines__fail(lines, -EINVAL,
				   "is a flame graph that lacks its root frame, 'all'");

	struct builder builder = { lines, profile, boxes->at,
				   calloc(boxes->nr, sizeof(struct node)), .nr = boxes->nr };
	int err = !builder.nodes       ? -ENOMEM :
		  weigh(&builder)      ?:
		  link_rows(&builder)  ?:
		  add_totals(&builder) ?:
					 add_notices(&builder);

	free(builder.nodes);
	array__exit(&builder.latest);
	return err ?: lines__check_sums(lines, profile);
}
