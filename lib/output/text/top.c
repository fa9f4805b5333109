// SPDX-License-Identifier: GPL-2.0-only
/* A table of functions by their own weight or, in a comparison, by its change. */
#include <stdio.h>
#include <sys/param.h>

#include "base/text.h"
#include "output/label.h"
#include "output/text/grid.h"
#include "output/writers.h"

#define MAX_NAME_WIDTH 60 /* a longer name pushes what follows it aside */
#define LEAST_NAME_WIDTH 12
#define TERMINAL_FUNCTIONS 30
#define TERMINAL_ROOTS 5

static const struct column plain_columns[] = {
	{ "Self%", SELF, CELL_SHARE, 0 },     { "Self", SELF, CELL_WEIGHT, 0 },
	{ "Total%", TOTAL, CELL_SHARE, 0 },   { "Total", TOTAL, CELL_WEIGHT, 0 },
	{ "Samples", SELF, CELL_SAMPLES, 0 }, {},
};

static const struct column share_columns[] = {
	{ "Self+/-", SELF, CELL_SHARE_CHANGE, 0 },
	{ "Before", SELF, CELL_OLD_SHARE, 0 },
	{ "After", SELF, CELL_SHARE, 0 },
	{ "Total+/-", TOTAL, CELL_SHARE_CHANGE, 0 },
	{ "Before", TOTAL, CELL_OLD_SHARE, 0 },
	{ "After", TOTAL, CELL_SHARE, 0 },
	{},
};

/* These follow the name, where a plain table has the image. */
static const struct column weight_columns[] = {
	{ "Self-change", SELF, CELL_GROWTH, 0 },
	{ "From", SELF, CELL_OLD_WEIGHT, 0 },
	{ "To", SELF, CELL_WEIGHT, 0 },
	{ "Total-change", TOTAL, CELL_GROWTH, 0 },
	{ "From", TOTAL, CELL_OLD_WEIGHT, 0 },
	{ "To", TOTAL, CELL_WEIGHT, 0 },
	{},
};

struct top {
	struct report report;
	struct grid left, right;
	u32 columns; /* of the terminal, or GRID_ANY_WIDTH */
	u32 name_width;
	struct outbuf *out;
};

static void top__exit(struct top *top)
{
	report__exit(&top->report);
	grid__exit(&top->left);
	grid__exit(&top->right);
}

static void put_row(struct top *top, const struct report_row *row, const char *name,
		    const char *image)
{
	struct outbuf *out = top->out;
	bool is_cut = top->columns != GRID_ANY_WIDTH, has_weights = top->report.comparison.exists;
	u32 used = grid__put(&top->left, row, top->columns, 2 + LEAST_NAME_WIDTH, out) + 2;
	u32 room = is_cut ? top->columns - MIN(used, top->columns) : GRID_ANY_WIDTH;

	outbuf__puts(out, "  ");
	if ((*image || has_weights) && room >= top->name_width + 2 + LEAST_NAME_WIDTH) {
		u32 width = label__put_cut(out, name, is_cut ? top->name_width : room);

		grid__put_spaces(out, (s64)top->name_width - width);
		outbuf__puts(out, "  ");
		room -= is_cut ? top->name_width + 2 : 0;
		if (has_weights)
			grid__put(&top->right, row, room, 0, out);
		else
			text__put_cut(out, image, room);
	} else {
		label__put_cut(out, name, room);
	}
	outbuf__putc(out, '\n');
}

static void measure_name(struct top *top, const char *name)
{
	u32 width = text__put_start(NULL, name, MAX_NAME_WIDTH);

	top->name_width = MAX(top->name_width, width);
}

static void put_table(struct top *top, const struct report_row *rows, u32 nr, const char *heading,
		      u32 terminal_limit)
{
	u32 nr_shown = top->columns == GRID_ANY_WIDTH ? nr : MIN(nr, terminal_limit);
	bool has_images = false;
	char more[64];

	measure_name(top, heading);
	for (u32 i = 0; i < nr_shown; i++) {
		measure_name(top, rows[i].name);
		grid__measure(&top->left, &rows[i]);
		if (top->report.comparison.exists)
			grid__measure(&top->right, &rows[i]);
		has_images |= *rows[i].image;
	}
	outbuf__putc(top->out, '\n');
	put_row(top, NULL, heading, has_images ? "Image" : "");
	for (u32 i = 0; i < nr_shown && !top->out->error; i++)
		put_row(top, &rows[i], rows[i].name, rows[i].image);
	if (nr_shown < nr) {
		snprintf(more, sizeof(more), "and %u more, which a pipe or -o gets", nr - nr_shown);
		text__put_cut(top->out, more, top->columns);
		outbuf__putc(top->out, '\n');
	}
}

int top__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct top top CLEANUP(top__exit) = { .columns = job->columns ?: GRID_ANY_WIDTH,
					      .out = out };
	struct report *report = &top.report;
	int event = view__only_event(job->view, job->profile, error);
	int err = report__init(report, job->profile, job->view, event) ?:
			  report__list(report, job->picture->sort);

	if (err)
		return err;
	grid__init(&top.left, report, report->comparison.exists ? share_columns : plain_columns);
	grid__init(&top.right, report, weight_columns);
	grid__put_summary(&top.left, top.columns, out);
	put_table(&top, report->rows.at, report->nr_functions, "Function", TERMINAL_FUNCTIONS);
	/* A lone root is the whole again. */
	if (report->rows.nr > report->nr_functions + 1)
		put_table(&top, report->rows.at + report->nr_functions,
			  report->rows.nr - report->nr_functions, "Root", TERMINAL_ROOTS);
	return 0;
}
