// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/layout.h"

#include <math.h>

/* Unless --minwidth says what to leave out. */
#define MAX_BOXES 9999
#define FREE_ROWS 40 /* about a screen; a row above them must hold MIN_ROW_SHARE of the width */
#define MIN_ROW_SHARE 0.01

double layout__count(const struct layout *layout, const struct amount *amount)
{
	if (layout->event->name || layout->tree.index.by_samples)
		return (double)amount->count;
	return ldexp((double)amount->weight, (int)layout->tree.index.shift) /
	       pow(10, layout->event->decimals);
}

static int compare_places(const void *left, const void *right)
{
	const struct box *a = left, *b = right;

	return (a->x > b->x) - (a->x < b->x) ?: (a->depth > b->depth) - (a->depth < b->depth);
}

/* A box comes before those above it, so any first few are a whole picture. */
static int compare_widths(const void *left, const void *right)
{
	const struct box *a = left, *b = right;

	if (a->width != b->width)
		return a->width < b->width ? 1 : -1;
	return (a->depth > b->depth) - (a->depth < b->depth) ?: compare_places(a, b);
}

static void keep_widest(struct layout *layout)
{
	array__sort(&layout->boxes, compare_widths);
	layout->boxes.nr = MAX_BOXES;
	layout->min_width = layout->boxes.at[MAX_BOXES - 1].width;
}

int layout__add(struct layout *layout, const struct box *box)
{
	if (box->depth &&
	    (box->width < layout->min_width || (layout->is_capped && box->depth >= MAX_BOXES)))
		return 0;
	if (array__push(&layout->boxes, *box) < 0)
		return -ENOMEM;
	if (layout->is_capped && layout->boxes.nr == 2 * MAX_BOXES)
		keep_widest(layout);
	return 1;
}

int layout__add_tree(struct layout *layout)
{
	struct call_tree *tree = &layout->tree;
	const struct call_node *node = &tree->node;
	ARRAY(double) next_x = {}; /* by depth */
	int err = array__resize(&next_x, 2);

	while (err >= 0 && (err = call_tree__next(tree)) > 0) {
		struct box box = {
			.x = next_x.at[node->depth],
			.width = layout__width(layout, node->total),
			.depth = node->depth,
			.frame = node->frame,
			.total = { node->total[AFTER], node->total[BEFORE] },
		};
		struct variation variation;

		err = spread__find(&layout->spread, call_tree__name(tree, node), &variation);
		if (err)
			break;
		box.spread = variation.of[TOTAL][tree->comparison.normalized];
		next_x.at[box.depth] += box.width;
		next_x.nr = box.depth + 1;
		err = array__push(&next_x, box.x) < 0 ? -ENOMEM : layout__add(layout, &box);
		if (!err)
			call_tree__skip(tree);
	}
	array__exit(&next_x);
	return err;
}

static int plant(struct layout *layout, const struct profile *profile, const struct view *view,
		 event_id event, u32 flags)
{
	const struct amount *whole = layout->tree.comparison.whole;
	int err = call_tree__init(&layout->tree, profile, view, event, flags);

	/* Samples that all weigh nothing are still worth seeing. */
	if (!err && !whole[AFTER].weight && !whole[BEFORE].weight) {
		call_tree__exit(&layout->tree);
		err = call_tree__init(&layout->tree, profile, view, event,
				      flags | CALL_TREE_BY_SAMPLES);
	}
	return err ?: call_tree__next(&layout->tree);
}

/* In a comparison a box is as wide as its two sides together, so that vanished code shows. */
static void set_scale(struct layout *layout, const struct picture *picture, double width)
{
	const struct comparison *comparison = &layout->tree.comparison;
	double count = layout__count(layout, &comparison->whole[AFTER]);
	double weight = (double)comparison->whole[AFTER].weight +
			(double)comparison->whole[BEFORE].weight * comparison->scale;

	layout->fill = count > 0 && picture->total > count ? count / picture->total : 1;
	layout->pixels[AFTER] = weight > 0 ? width * layout->fill / weight : 0;
	layout->pixels[BEFORE] = layout->pixels[AFTER] * comparison->scale;
	layout->min_width = picture__min_width(picture, width);
	layout->is_capped = !picture->min_width;
}

int layout__init(struct layout *layout, const struct profile *profile, const struct view *view,
		 event_id event, const struct picture *picture)
{
	double width = picture->width - 2 * PICTURE_MARGIN;
	const struct call_node *all = &layout->tree.node;

	*layout = (struct layout){ .event = &profile->events.at[event] };

	int err = plant(layout, profile, view, event, picture->reverse ? CALL_TREE_REVERSE : 0);

	if (err < 0)
		return err;
	if (spread__init(&layout->spread, profile, view, event))
		return -ENOMEM;
	if (picture->sort && strcmp(picture->sort, "name") != 0)
		layout->tree.arrange = call_tree__by_weight;
	set_scale(layout, picture, width);

	struct box root = { 0,
			    width,
			    0,
			    all->frame,
			    { all->total[AFTER], all->total[BEFORE] },
			    layout->spread.whole.of[TOTAL][layout->tree.comparison.normalized] };

	return layout__add(layout, &root) < 0 ? -ENOMEM : 0;
}

/* A few deep stacks would make the picture tall, and its first screen empty. */
static int cut_towers(struct layout *layout)
{
	double *widths = calloc(layout->nr_rows, sizeof(*widths));
	u32 nr_rows = FREE_ROWS, nr = 0;

	if (!widths)
		return -ENOMEM;
	array__for_each(box, &layout->boxes)
		widths[box->depth] += box->width;
	while (nr_rows < layout->nr_rows && widths[nr_rows] >= MIN_ROW_SHARE * widths[0])
		nr_rows++;
	free(widths);
	array__for_each(box, &layout->boxes) {
		if (box->depth < nr_rows)
			layout->boxes.at[nr++] = *box;
	}
	layout->boxes.nr = nr;
	layout->nr_rows_cut = layout->nr_rows - nr_rows;
	layout->nr_rows = nr_rows;
	return 0;
}

int layout__finish(struct layout *layout, const struct picture *picture)
{
	if (layout->is_capped && layout->boxes.nr > MAX_BOXES)
		keep_widest(layout);
	if (layout->boxes.nr == MAX_BOXES || picture->flamechart)
		array__sort(&layout->boxes, compare_places);
	array__for_each(box, &layout->boxes) {
		if (box->depth >= layout->nr_rows)
			layout->nr_rows = box->depth + 1;
	}
	return layout->is_capped && layout->nr_rows > FREE_ROWS ? cut_towers(layout) : 0;
}

void layout__exit(struct layout *layout)
{
	call_tree__exit(&layout->tree);
	spread__exit(&layout->spread);
	array__exit(&layout->boxes);
}
