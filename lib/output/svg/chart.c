// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/chart.h"

struct step {
	u32 lane, entry;
};

struct chart {
	struct layout *layout;
	TABLE(u32) lanes;
	ARRAY(struct step) steps;
	frame_list path;
	/* By depth less one. Their totals are those of all that came before them. */
	ARRAY(struct box) open;
	struct amount done, all; /* of the steps so far, and of them all */
};

static void chart__exit(struct chart *chart)
{
	table__exit(&chart->lanes);
	array__exit(&chart->steps);
	array__exit(&chart->path);
	array__exit(&chart->open);
}

static int compare_steps(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	if (a->lane != b->lane)
		return a->lane < b->lane ? -1 : 1;
	return a->entry < b->entry ? -1 : 1;
}

static int find_lane(struct chart *chart, const struct total *total)
{
	struct naming *naming = &chart->layout->tree.naming;
	u32 key = total->thread;

	if (naming->view->nr_roots && naming->view->roots[0].kind == ROOT_LABEL) {
		int roots = naming__roots(naming, total);

		if (roots < 0)
			return roots;
		key = naming->lists.at[roots].name;
	}
	return table__intern(&chart->lanes, &key, sizeof(key));
}

static struct amount amount_of(const struct chart *chart, const struct timeline_entry *entry)
{
	const struct stack_index *index = &chart->layout->tree.index;

	return (struct amount){ entry->count, (index->by_samples ? entry->count : entry->weight) >>
						      index->shift };
}

static int list_steps(struct chart *chart, const struct profile *profile)
{
	for (u32 i = 0; i < profile->timeline.entries.nr; i++) {
		const struct timeline_entry *entry = &profile->timeline.entries.at[i];
		const struct total *total = &profile->totals.at[entry->total];

		if (&profile->events.at[total->event] != chart->layout->event)
			continue;

		int lane = find_lane(chart, total);

		if (lane < 0 || array__push(&chart->steps, (struct step){ lane, i }) < 0)
			return -ENOMEM;
		amount__add(&chart->all, amount_of(chart, entry));
	}
	if (chart->lanes.nr > 1)
		array__sort(&chart->steps, compare_steps);
	return 0;
}

/* After a filter, the sum of a coarse timeline is an estimate, and may be above the @whole. */
static u64 fit(u64 done, u64 all, u64 whole)
{
	if (all <= whole)
		return done;

	double part = (double)done / (double)all * (double)whole;

	return part < (double)whole ? (u64)part : whole;
}

/* How far the chart has come. */
static struct amount progress(const struct chart *chart)
{
	const struct amount *whole = &chart->layout->tree.comparison.whole[AFTER];

	return (struct amount){ fit(chart->done.count, chart->all.count, whole->count),
				fit(chart->done.weight, chart->all.weight, whole->weight) };
}

static int close_above(struct chart *chart, u32 depth)
{
	struct amount end = progress(chart);

	while (chart->open.nr > depth) {
		struct box *box = &chart->open.at[--chart->open.nr];
		struct amount start = box->total[AFTER];

		box->x = layout__width(chart->layout, box->total);
		box->total[AFTER] =
			(struct amount){ end.count - start.count, end.weight - start.weight };
		box->width = layout__width(chart->layout, box->total);
		if (layout__add(chart->layout, box) < 0)
			return -ENOMEM;
	}
	return 0;
}

/* Makes the open boxes those of @total. */
static int open_path(struct chart *chart, const struct total *total, bool reverse)
{
	const frame_list *path = &chart->path;
	u32 depth = 0;

	if (naming__path(&chart->layout->tree.naming, total, &chart->path))
		return -ENOMEM;
	if (reverse)
		frame_list__reverse(&chart->path, 0);
	while (depth < path->nr && depth < chart->open.nr &&
	       chart->open.at[depth].frame.name == path->at[depth].name)
		depth++;
	if (close_above(chart, depth))
		return -ENOMEM;
	for (; depth < path->nr; depth++) {
		struct box box = {
			.depth = depth + 1,
			.frame = path->at[depth],
			.total[AFTER] = progress(chart),
		};

		if (array__push(&chart->open, box) < 0)
			return -ENOMEM;
	}
	return 0;
}

int chart__add_boxes(struct layout *layout, bool reverse, struct error *error)
{
	struct chart chart CLEANUP(chart__exit) = { .layout = layout };
	const struct profile *profile = layout->tree.index.profile;
	const struct total *previous = NULL;

	if (list_steps(&chart, profile))
		return -ENOMEM;
	if (!chart.steps.nr)
		return error__set(error, -ENODATA, "--flamechart needs the samples' times, %s",
				  layout->tree.comparison.exists ?
					  "which a comparison does not keep" :
					  "and this profile has no timeline");

	u64 whole = layout->tree.comparison.whole[AFTER].count;

	if (!profile->timeline.shift && chart.all.count < whole)
		layout->nr_timeless = whole - chart.all.count;
	array__for_each(step, &chart.steps) {
		const struct timeline_entry *entry = &profile->timeline.entries.at[step->entry];
		const struct total *total = &profile->totals.at[entry->total];

		if (previous && step->lane != step[-1].lane && close_above(&chart, 0))
			return -ENOMEM;
		if (total != previous && open_path(&chart, total, reverse))
			return -ENOMEM;
		amount__add(&chart.done, amount_of(&chart, entry));
		previous = total;
	}
	return close_above(&chart, 0);
}
