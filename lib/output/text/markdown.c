// SPDX-License-Identifier: GPL-2.0-only
/* The head of top's table, for a pull request. All that a recording names is set as code. */
#include <sys/param.h>

#include "base/text.h"
#include "output/label.h"
#include "output/notice.h"
#include "output/text/grid.h"
#include "output/writers.h"

#define MAX_ROWS 20
#define MAX_NOTICES 5
#define NAME_WIDTH 80
#define LINE_WIDTH 400

static const struct column plain_columns[] = {
	{ "Self %", SELF, CELL_SHARE, 0 },
	{ "Self", SELF, CELL_WEIGHT, 0 },
	{ "Total %", TOTAL, CELL_SHARE, 0 },
	{ "Total", TOTAL, CELL_WEIGHT, 0 },
	{},
};

static const struct column change_columns[] = {
	{ "Self before", SELF, CELL_OLD_WEIGHT, 0 },
	{ "Self after", SELF, CELL_WEIGHT, 0 },
	{ "Self change", SELF, CELL_GROWTH, 0 },
	{ "Self %", SELF, CELL_SHARE, 0 },
	{ "Self % +/-", SELF, CELL_SHARE_CHANGE, 0 },
	{ "Total before", TOTAL, CELL_OLD_WEIGHT, 0 },
	{ "Total after", TOTAL, CELL_WEIGHT, 0 },
	{ "Total change", TOTAL, CELL_GROWTH, 0 },
	{},
};

static void put_fence(struct outbuf *out, size_t length)
{
	while (length--)
		outbuf__putc(out, '`');
}

/* A code span in a cell of a table, where a '|' needs a backslash even so. */
static void put_span(struct outbuf *out, const char *text, const char *end)
{
	size_t fence = 1;

	if (text == end)
		return;
	for (const char *at = text; at < end; at++)
		fence = MAX(fence, strspn(at, "`") + 1);

	/* A reader takes one space off each end, if both have one. */
	const char *pad = fence > 1 || (*text == ' ' && text + strspn(text, " ") < end) ? " " : "";

	put_fence(out, fence);
	outbuf__puts(out, pad);
	for (; text < end; text++) {
		outbuf__puts(out, *text == '|' ? "\\" : "");
		outbuf__putc(out, *text);
	}
	outbuf__puts(out, pad);
	put_fence(out, fence);
}

static void put_name(struct outbuf *out, const char *name)
{
	struct outbuf cut CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	label__put_cut(&cut, name, NAME_WIDTH);
	name = outbuf__string(&cut) ?: "";
	/* Readers disagree on whether "\\|" ends a cell, so the span is closed between the two. */
	for (const char *at; (at = strstr(name, "\\|")); name = at + 2) {
		put_span(out, name, at + 1);
		outbuf__puts(out, "\\|");
	}
	put_span(out, name, name + strlen(name));
	out->error = out->error ?: cut.error;
}

static void put_row(struct grid *grid, const struct report_row *row, struct outbuf *out)
{
	outbuf__puts(out, "| ");
	if (row)
		put_name(out, row->name);
	else
		outbuf__puts(out, "Function");
	for (u32 i = 0; i < grid->nr_columns; i++)
		outbuf__printf(out, " | %s", grid__cell(grid, row, i));
	outbuf__puts(out, " |\n");
}

/* No line starts with what a recording says, so none can close the block. */
static void put_flaws(const struct profile *profile, struct outbuf *out)
{
	const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);

	if (partial) {
		outbuf__puts(out, "PARTIAL: ");
		text__put_cut(out, partial, LINE_WIDTH);
		outbuf__putc(out, '\n');
	}
	for (u32 i = 0; i < MIN(profile->notices.nr, MAX_NOTICES); i++) {
		struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

		notice__put(&profile->notices.at[i], profile, &text);
		outbuf__puts(out, "Notice: ");
		text__put_cut(out, outbuf__string(&text) ?: "", LINE_WIDTH);
		outbuf__putc(out, '\n');
		out->error = out->error ?: text.error;
	}
}

int markdown__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct report report CLEANUP(report__exit);
	struct grid grid CLEANUP(grid__exit) = {};
	int event = view__only_event(job->view, job->profile, error);
	int err = report__init(&report, job->profile, job->view, event) ?:
			  report__list(&report, job->picture->sort);

	if (err)
		return err;
	grid__init(&grid, &report, report.comparison.exists ? change_columns : plain_columns);
	/* The summary's lines all go on to a count, which a closing fence cannot have. */
	outbuf__puts(out, "```\n");
	grid__put_summary(&grid, GRID_ANY_WIDTH, out);
	put_flaws(job->profile, out);
	outbuf__puts(out, "```\n\n");
	put_row(&grid, NULL, out);
	outbuf__puts(out, "|:--");
	for (u32 i = 0; i < grid.nr_columns; i++)
		outbuf__puts(out, "|--:");
	outbuf__puts(out, "|\n");
	for (u32 i = 0; i < MIN(report.nr_functions, MAX_ROWS); i++)
		put_row(&grid, &report.rows.at[i], out);
	if (report.nr_functions > MAX_ROWS)
		outbuf__printf(out, "\nThe first %d of %u functions.\n", MAX_ROWS,
			       report.nr_functions);
	return grid.text.error;
}
