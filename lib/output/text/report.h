/* SPDX-License-Identifier: GPL-2.0-only */
/* The figures that top, tree, markdown, json and --fail-above share. */
#ifndef FLAME_OUTPUT_REPORT_H
#define FLAME_OUTPUT_REPORT_H

#include "output/metric.h"
#include "profile/call_graph.h"
#include "profile/spread.h"

/* Of a function or a node, by itself or with its callees. */
struct figures {
	struct amount amounts[NR_SIDES]; /* in the metric; BEFORE is the sum of the runs */
	struct change shown; /* as the view compares them */
	struct change unscaled; /* as the weights are; before is the runs' mean */
};

struct report_row {
	const char *name;
	const char *image; /* empty if not known, and in a comparison */
	bool is_root; /* a thread or a label */
	struct figures of[NR_EXTENTS];
};

struct report {
	const struct profile *profile;
	const struct view *view;
	struct metric metric;
	struct comparison comparison, unscaled;
	struct spread spread;
	struct figures whole;

	/* Filled by report__list(): functions, then roots. */
	ARRAY(struct report_row) rows;
	u32 nr_functions;
	struct call_graph graph; /* has their names */
};

/*
 * @event is an id, or a negative errno that is returned. Else returns 0 or -ENOMEM.
 * report__exit() is safe after any of them, and on all zeros.
 */
int report__init(struct report *report, const struct profile *profile, const struct view *view,
		 int event);
void report__exit(struct report *report);

/* Fills ->of for the frame called @row->name. Returns 0 or -ENOMEM. */
int report__weigh(struct report *report, struct report_row *row, const struct amount *self,
		  const struct amount *total);

/* Lists all functions in the order of @sort, a value of --sort or NULL. Returns 0 or -ENOMEM. */
int report__list(struct report *report, const char *sort);

/* The amount of one run of the baseline, on average. */
struct amount report__before(const struct report *report, const struct figures *figures);

/* Writes the lines above a table, each with its line break, and safe for a terminal. */
void report__put_summary(const struct report *report, struct outbuf *out);

/* "412 ms to 577 ms, +40%". */
void report__put_change(const struct report *report, const struct figures *figures,
			struct outbuf *out);

#endif
