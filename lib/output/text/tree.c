// SPDX-License-Identifier: GPL-2.0-only
/*
 * The call tree as indented text, heaviest first. Only siblings are indented: a node
 * that is its parent's only child stands right under it.
 */
#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "output/label.h"
#include "output/text/grid.h"
#include "output/writers.h"
#include "profile/call_tree.h"

#define DEFAULT_MIN_PERCENT 1
#define DEFAULT_COLUMNS 80
#define INDENT 3
#define LEAST_NAME_WIDTH 24 /* for which the outer levels of indentation give way */
#define BAR_WIDTH 8
#define ROOM_FOR_BAR 48

#define DIM "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define BLUE "\033[34m"
#define MAGENTA "\033[35m"
#define PLAIN "\033[m"

/* Rows are written as they come, so these are as wide as any row needs. */
static const struct column callee_columns[] = {
	{ "Total%", TOTAL, CELL_SHARE, 7 },
	{ "Total", TOTAL, CELL_WEIGHT, 9 },
	{ "Self%", SELF, CELL_SHARE, 7 },
	{},
};

static const struct column caller_columns[] = {
	{ "Total%", TOTAL, CELL_SHARE, 7 },
	{ "Total", TOTAL, CELL_WEIGHT, 9 },
	{},
};

static const struct column change_columns[] = {
	{ "Total+/-", TOTAL, CELL_SHARE_CHANGE, 8 }, { "Change", TOTAL, CELL_GROWTH, 7 },
	{ "From", TOTAL, CELL_OLD_WEIGHT, 9 },	     { "To", TOTAL, CELL_WEIGHT, 9 },
	{ "Total%", TOTAL, CELL_SHARE, 7 },	     {},
};

/* By whether it is for a terminal, whether the node starts here, and whether a sibling follows. */
static const char *const guides[2][2][2] = {
	{ { "   ", "|  " }, { "`- ", "|- " } },
	{ { "   ", "\u2502  " }, { "\u2514\u2500 ", "\u251c\u2500 " } },
};

/* A level of indentation. */
struct level {
	u32 depth; /* of the node that starts it */
	bool has_next; /* that node has a later sibling */
};

struct tree {
	const struct output_job *job;
	struct outbuf *out;
	struct report report;
	struct grid grid;
	struct call_tree calls;
	ARRAY(struct level) levels;
	double least; /* the weight of the lightest node that is shown */
	u32 columns; /* of the terminal, or GRID_ANY_WIDTH */
};

static void tree__exit(struct tree *tree)
{
	report__exit(&tree->report);
	grid__exit(&tree->grid);
	call_tree__exit(&tree->calls);
	array__exit(&tree->levels);
}

/* Both sides together, as siblings are sorted. */
static bool is_shown(const struct tree *tree, const struct call_node *node)
{
	return (double)node->total[AFTER].weight +
		       (double)node->total[BEFORE].weight * tree->calls.comparison.scale >=
	       tree->least;
}

static void put_color(const struct tree *tree, const char *color)
{
	if (tree->job->has_color)
		outbuf__puts(tree->out, color);
}

/* As in the picture. */
static const char *color_of(const struct tree *tree, const struct report_row *row)
{
	static const char *const by_kind[KIND_ROOT + 1] = {
		[IMAGE_USER] = YELLOW,
		[IMAGE_KERNEL] = BLUE,
		[IMAGE_JIT] = GREEN,
		[IMAGE_OFF_CPU] = MAGENTA,
	};
	const struct change *change = &row->of[TOTAL].shown;

	if (!tree->report.comparison.exists)
		return by_kind[tree->calls.node.frame.kind] ?: DIM;
	if (!change->significant)
		return DIM;
	return (change->after > change->before) != tree->job->picture->negate ? RED : BLUE;
}

static void put_bar(const struct tree *tree, const struct report_row *row)
{
	double share = comparison__share(&tree->report.comparison, row->of[TOTAL].shown.after);
	int eighths = (int)ceil(share * BAR_WIDTH * 8);

	put_color(tree, color_of(tree, row));
	/* U+2588 is a full block, and each of the next seven is an eighth narrower. */
	for (int i = 0; i < BAR_WIDTH; i++, eighths -= 8)
		text__put(tree->out, eighths > 0 ? 0x2588 + 8 - MIN(eighths, 8) : ' ');
	put_color(tree, PLAIN);
}

/* Writes all that stands before the tree itself, and returns the room that is left. */
static u32 put_figures(struct tree *tree, const struct report_row *row)
{
	bool is_colored = row && tree->report.comparison.exists;

	put_color(tree, is_colored ? color_of(tree, row) : "");

	u32 used = grid__put(&tree->grid, row, tree->columns, 2 + LEAST_NAME_WIDTH, tree->out) + 2;

	put_color(tree, is_colored ? PLAIN : "");
	outbuf__puts(tree->out, "  ");
	if (!tree->job->is_terminal)
		return GRID_ANY_WIDTH;
	if (used + ROOM_FOR_BAR > tree->columns)
		return tree->columns - MIN(used, tree->columns);
	if (row)
		put_bar(tree, row);
	grid__put_spaces(tree->out, row ? 1 : BAR_WIDTH + 1);
	return tree->columns - used - BAR_WIDTH - 1;
}

/* Returns the room that is left. */
static u32 put_guides(const struct tree *tree, u32 room)
{
	u32 nr = tree->levels.nr, nr_fitting = (room - MIN(room, LEAST_NAME_WIDTH)) / INDENT;
	u32 first = nr - MIN(nr, nr_fitting);

	if (first == nr)
		return room;
	put_color(tree, DIM);
	for (u32 i = first; i < nr; i++) {
		const struct level *level = &tree->levels.at[i];
		bool starts = level->depth == tree->calls.node.depth;

		if (i && i == first && i + 1 < nr)
			outbuf__puts(tree->out, ".. ");
		else
			outbuf__puts(tree->out,
				     guides[tree->job->is_terminal][starts][level->has_next]);
	}
	put_color(tree, PLAIN);
	return room == GRID_ANY_WIDTH ? room : room - (nr - first) * INDENT;
}

/* Brings ->levels to the current node. */
static int indent(struct tree *tree)
{
	const struct call_tree *calls = &tree->calls;
	const struct call_node *next =
		calls->pending.nr ? &calls->pending.at[calls->pending.nr - 1] : NULL;
	struct level level = { calls->node.depth,
			       next && next->depth == calls->node.depth && is_shown(tree, next) };
	bool has_sibling = level.has_next;

	while (tree->levels.nr && tree->levels.at[tree->levels.nr - 1].depth >= level.depth)
		has_sibling |= tree->levels.at[--tree->levels.nr].depth == level.depth;
	return has_sibling && array__push(&tree->levels, level) < 0 ? -ENOMEM : 0;
}

static int put_node(struct tree *tree)
{
	const struct call_node *node = &tree->calls.node;
	struct report_row row = { .name = call_tree__name(&tree->calls, node) };
	u32 shift = tree->calls.index.shift;
	struct amount total[NR_SIDES];

	for (enum side side = 0; side < NR_SIDES; side++) {
		u64 weight = node->total[side].weight;

		total[side] = (struct amount){ node->total[side].count,
					       weight > UINT64_MAX >> shift ? UINT64_MAX :
									      weight << shift };
	}
	if (report__weigh(&tree->report, &row, node->self, total) || indent(tree))
		return -ENOMEM;
	if (!node->depth) {
		row.of[TOTAL] = tree->report.whole;
		grid__measure(&tree->grid, &row);
		label__put_cut(tree->out,
			       tree->calls.reverse ? "Function, then its callers" : "Function",
			       put_figures(tree, NULL));
		outbuf__putc(tree->out, '\n');
	}
	label__put_cut(tree->out, row.name, put_guides(tree, put_figures(tree, &row)));
	outbuf__putc(tree->out, '\n');
	return tree->out->error;
}

static int tree__init(struct tree *tree, const struct output_job *job, struct outbuf *out,
		      struct error *error)
{
	const struct picture *picture = job->picture;
	const struct comparison *comparison = &tree->calls.comparison;
	int event = view__only_event(job->view, job->profile, error);

	*tree = (struct tree){
		.job = job,
		.out = out,
		.columns = job->is_terminal ? job->columns ?: DEFAULT_COLUMNS : GRID_ANY_WIDTH,
	};

	int err = report__init(&tree->report, job->profile, job->view, event) ?:
			  call_tree__init(&tree->calls, job->profile, job->view, event,
					  picture->reverse ? CALL_TREE_REVERSE : 0);

	if (err)
		return err;
	tree->calls.arrange = call_tree__by_weight;
	/* As if the picture were 100 pixels wide, so that a bare number is in percent too. */
	tree->least =
		(picture->min_width ? picture__min_width(picture, 100) : DEFAULT_MIN_PERCENT) *
		(double)(comparison->whole[AFTER].weight ?: comparison->whole[BEFORE].weight) / 100;
	grid__init(&tree->grid, &tree->report,
		   comparison->exists ? change_columns :
		   picture->reverse   ? caller_columns :
					callee_columns);
	return 0;
}

int tree__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct tree tree CLEANUP(tree__exit);
	int err = tree__init(&tree, job, out, error);

	if (err)
		return err;
	grid__put_summary(&tree.grid, tree.columns, out);
	outbuf__putc(out, '\n');
	while (!err && (err = call_tree__next(&tree.calls)) > 0) {
		if (!tree.calls.node.depth || is_shown(&tree, &tree.calls.node)) {
			err = put_node(&tree);
		} else {
			call_tree__skip(&tree.calls);
			err = 0;
		}
	}
	return err;
}
