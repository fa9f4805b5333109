// SPDX-License-Identifier: GPL-2.0-only
#include "output/text/grid.h"

#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "output/number.h"

void grid__init(struct grid *grid, const struct report *report, const struct column *columns)
{
	*grid = (struct grid){ .report = report, .columns = columns, .text.fd = OUTBUF_MEMORY };
	for (const struct column *column = columns; column->heading; column++) {
		if (column->cell == CELL_SAMPLES && metric__is_in(&report->metric, "samples"))
			break;
		grid->widths[grid->nr_columns++] =
			MAX(column->least_width, strlen(column->heading));
	}
}

void grid__exit(struct grid *grid)
{
	outbuf__exit(&grid->text);
}

static void put_share(const struct report *report, double weight, struct outbuf *out)
{
	number__put_percent(out, comparison__share(&report->comparison, weight));
}

static void put_cell(const struct report *report, const struct figures *figures, enum cell cell,
		     struct outbuf *out)
{
	const struct change *shown = &figures->shown, *unscaled = &figures->unscaled;

	switch (cell) {
	case CELL_SHARE:
		put_share(report, shown->after, out);
		break;
	case CELL_WEIGHT:
		metric__put_value(&report->metric, figures->amounts[AFTER].weight, out);
		break;
	case CELL_SAMPLES:
		number__put_scaled(out, figures->amounts[AFTER].count, 0, true);
		break;
	case CELL_OLD_SHARE:
		put_share(report, shown->before, out);
		break;
	case CELL_OLD_WEIGHT:
		metric__put_value(&report->metric, report__before(report, figures).weight, out);
		break;
	case CELL_SHARE_CHANGE:
		outbuf__puts(out, shown->significant ? "" : "~");
		outbuf__putc(out, shown->after < shown->before ? '-' : '+');
		put_share(report, fabs(shown->after - shown->before), out);
		break;
	case CELL_GROWTH:
		outbuf__puts(out, unscaled->significant ? "" : "~");
		number__put_growth(out, unscaled->before, unscaled->after);
		break;
	}
}

const char *grid__cell(struct grid *grid, const struct report_row *row, u32 column)
{
	const struct column *kind = &grid->columns[column];

	if (!row)
		return kind->heading;
	grid->text.length = 0;
	put_cell(grid->report, &row->of[kind->extent], kind->cell, &grid->text);
	return outbuf__string(&grid->text) ?: "";
}

void grid__measure(struct grid *grid, const struct report_row *row)
{
	for (u32 i = 0; i < grid->nr_columns; i++) {
		u32 width = strlen(grid__cell(grid, row, i));

		grid->widths[i] = MAX(grid->widths[i], width);
	}
}

void grid__put_spaces(struct outbuf *out, s64 nr)
{
	for (; nr > 0; nr--)
		outbuf__putc(out, ' ');
}

u32 grid__put(struct grid *grid, const struct report_row *row, u32 room, u32 spare,
	      struct outbuf *out)
{
	u32 used = 0;

	for (u32 i = 0; i < grid->nr_columns; i++) {
		u32 width = grid->widths[i] + (i ? 2 : 0);

		if (i && used + width + spare > room)
			break;

		const char *text = grid__cell(grid, row, i);

		grid__put_spaces(out, (s64)width - (s64)strlen(text));
		outbuf__puts(out, text);
		used += width;
	}
	out->error = out->error ?: grid->text.error;
	return used;
}

void grid__put_summary(struct grid *grid, u32 room, struct outbuf *out)
{
	grid->text.length = 0;
	report__put_summary(grid->report, &grid->text);
	for (char *rest = (char *)outbuf__string(&grid->text); rest && *rest;) {
		text__put_cut(out, strsep(&rest, "\n"), room);
		outbuf__putc(out, '\n');
	}
}
