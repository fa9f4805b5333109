/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures of a report as text, in columns. */
#ifndef FLAME_OUTPUT_GRID_H
#define FLAME_OUTPUT_GRID_H

#include "output/text/report.h"

#define GRID_MAX_COLUMNS 8
#define GRID_ANY_WIDTH UINT32_MAX

enum cell {
	CELL_SHARE,
	CELL_WEIGHT,
	CELL_SAMPLES,
	CELL_OLD_SHARE,
	CELL_OLD_WEIGHT,
	CELL_SHARE_CHANGE, /* as a share of the whole */
	CELL_GROWTH, /* of the weight, against itself */
};

/* A list of them ends with one that has no heading. */
struct column {
	const char *heading;
	enum extent extent;
	enum cell cell;
	u32 least_width;
};

struct grid {
	const struct report *report;
	const struct column *columns;
	u32 nr_columns;
	u32 widths[GRID_MAX_COLUMNS];
	struct outbuf text; /* of one cell */
};

/* Leaves out a column of samples that would repeat the weights. */
void grid__init(struct grid *grid, const struct report *report, const struct column *columns);
void grid__exit(struct grid *grid);

/* The text of @row, or with none of the heading, in @column. Valid until the next call. */
const char *grid__cell(struct grid *grid, const struct report_row *row, u32 column);

/* Widens the columns to hold @row. */
void grid__measure(struct grid *grid, const struct report_row *row);

/*
 * Writes the cells of @row, or with none the headings, with two spaces between them.
 * It stops before one that would leave less than @spare of @room. Returns the width.
 */
u32 grid__put(struct grid *grid, const struct report_row *row, u32 room, u32 spare,
	      struct outbuf *out);

/* Writes the summary of the report, with each line cut to @room. */
void grid__put_summary(struct grid *grid, u32 room, struct outbuf *out);

void grid__put_spaces(struct outbuf *out, s64 nr);

#endif
