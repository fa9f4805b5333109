// SPDX-License-Identifier: GPL-2.0-only
/* A table of functions by their own weight or, in a comparison, by its change. */
#include <math.h>

#include "base/text.h"
#include "output/metric.h"
#include "output/number.h"
#include "output/writers.h"
#include "profile/call_graph.h"

#define MAX_CELLS 6
#define MAX_NAME_WIDTH 60 /* a longer name pushes the image aside */
#define LEAST_NAME_WIDTH 12
#define TERMINAL_FUNCTIONS 30
#define TERMINAL_ROOTS 5

struct row {
	const struct graph_node *node;
	const char *name, *image;
	struct change self, total;
};

struct top {
	struct metric metric;
	struct call_graph graph;
	struct comparison comparison;
	ARRAY(struct row) rows;
	u32 columns;
	u32 widths[MAX_CELLS], name_width;
	struct outbuf cell, *out;
};

static void top__exit(struct top *writer)
{
	call_graph__exit(&writer->graph);
	array__exit(&writer->rows);
	outbuf__exit(&writer->cell);
}

static void weigh(const struct metric *metric, const struct amount *from, struct amount *to)
{
	for (u32 side = 0; side < NR_SIDES; side++)
		to[side] = (struct amount){ from[side].count, metric__value(metric, from[side]) };
}

static struct change change_of(const struct top *writer, const struct amount *amounts)
{
	struct amount part[NR_SIDES];

	weigh(&writer->metric, amounts, part);
	return comparison__change(&writer->comparison, part);
}

/* In a plain profile all is "after", so this orders it by weight. */
static int compare_changes(const struct change *a, const struct change *b)
{
	double x = fabs(a->after - a->before), y = fabs(b->after - b->before);

	return (x < y) - (x > y);
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct comparison *comparison = context;
	const struct row *a = left, *b = right;

	if (a->node->is_root != b->node->is_root)
		return a->node->is_root ? 1 : -1;
	if (comparison->exists && a->self.significant != b->self.significant)
		return a->self.significant ? -1 : 1;
	/* On one scale, what one function gains the others lose: the gain is the news. */
	if (comparison->exists && a->self.significant &&
	    (a->self.after > a->self.before) != (b->self.after > b->self.before))
		return a->self.after > a->self.before ? -1 : 1;
	return compare_changes(&a->self, &b->self)	     ?:
		       compare_changes(&a->total, &b->total) ?:
							       strcmp(a->name, b->name);
}

static int list_rows(struct top *writer)
{
	const struct call_graph *graph = &writer->graph;
	const struct profile *profile = graph->naming.profile;

	for (u32 id = GRAPH_ALL + 1; id < graph->nodes.nr; id++) {
		const struct graph_node *node = &graph->nodes.at[id];
		const char *path = profile__text(profile, profile->images.at[node->image].path);
		struct row row = { node, call_graph__name(graph, node),
				   node->in_many_images ? "(several)" : basename(path),
				   change_of(writer, node->self), change_of(writer, node->total) };

		if (writer->comparison.exists)
			row.image = "";
		if (array__push(&writer->rows, row) < 0)
			return -ENOMEM;
	}
	if (writer->rows.nr)
		qsort_r(writer->rows.at, writer->rows.nr, sizeof(struct row), compare_rows,
			&writer->comparison);
	return 0;
}

static void put_share(const struct top *writer, double weight, struct outbuf *out)
{
	number__put_percent(out, comparison__share(&writer->comparison, weight));
}

static void put_change(const struct top *writer, const struct change *change, struct outbuf *out)
{
	outbuf__puts(out, change->significant ? "" : "~");
	outbuf__putc(out, change->after < change->before ? '-' : '+');
	put_share(writer, fabs(change->after - change->before), out);
}

static const char *const headings[2][MAX_CELLS] = {
	{ "Self%", "Self", "Total%", "Total", "Samples" },
	{ "Self+/-", "Before", "After", "Total+/-", "Before", "After" },
};

static bool has_cell(const struct top *writer, u32 cell)
{
	return writer->comparison.exists || cell < 4 ||
	       (cell == 4 && !metric__is_in(&writer->metric, "samples"));
}

/* Leaves a cell of @row, or with no @row its heading, in ->cell. */
static void spell_cell(struct top *writer, const struct row *row, u32 cell)
{
	struct outbuf *out = &writer->cell;

	out->length = 0;
	if (!row) {
		outbuf__puts(out, headings[writer->comparison.exists][cell]);
	} else if (writer->comparison.exists) {
		const struct change *change = cell < 3 ? &row->self : &row->total;

		if (cell % 3)
			put_share(writer, cell % 3 == 1 ? change->before : change->after, out);
		else
			put_change(writer, change, out);
	} else if (cell == 4) {
		number__put_scaled(out, row->node->self[AFTER].count, 0, true);
	} else {
		u64 value = metric__value(&writer->metric,
					  (cell < 2 ? row->node->self : row->node->total)[AFTER]);

		if (cell % 2)
			metric__put_value(&writer->metric, value, out);
		else
			put_share(writer, (double)value, out);
	}
}

static void put_spaces(struct outbuf *out, s64 nr)
{
	for (; nr > 0; nr--)
		outbuf__putc(out, ' ');
}

static void put_row(struct top *writer, const struct row *row, const char *name, const char *image)
{
	u32 room = writer->columns ?: UINT32_MAX;
	struct outbuf *out = writer->out;

	for (u32 cell = 0; cell < MAX_CELLS && has_cell(writer, cell); cell++) {
		if (writer->columns) {
			if (cell && room < writer->widths[cell] + 2 + LEAST_NAME_WIDTH)
				break;
			room -= room < writer->widths[cell] + 2 ? room : writer->widths[cell] + 2;
		}
		spell_cell(writer, row, cell);
		put_spaces(out, (s64)writer->widths[cell] - (s64)writer->cell.length);
		outbuf__write(out, writer->cell.data, writer->cell.length);
		outbuf__puts(out, "  ");
	}

	bool with_image = *image && room >= writer->name_width + 2 + LEAST_NAME_WIDTH;
	u32 width =
		text__put_cut(out, name, writer->columns && with_image ? writer->name_width : room);

	if (with_image) {
		put_spaces(out, (s64)writer->name_width - width);
		outbuf__puts(out, "  ");
		text__put_cut(out, image, writer->columns ? room - writer->name_width - 2 : room);
	}
	outbuf__putc(out, '\n');
}

static void measure(struct top *writer, const struct row *row, const char *name)
{
	u32 width = text__put_start(NULL, name, MAX_NAME_WIDTH);

	if (width > writer->name_width)
		writer->name_width = width;
	for (u32 cell = 0; cell < MAX_CELLS && has_cell(writer, cell); cell++) {
		spell_cell(writer, row, cell);
		if (writer->cell.length > writer->widths[cell])
			writer->widths[cell] = writer->cell.length;
	}
}

static void put_line(struct top *writer)
{
	text__put_cut(writer->out, outbuf__string(&writer->cell) ?: "",
		      writer->columns ?: UINT32_MAX);
	outbuf__putc(writer->out, '\n');
	writer->cell.length = 0;
}

static void put_table(struct top *writer, const struct row *rows, u32 nr, const char *heading,
		      u32 terminal_limit)
{
	u32 nr_shown = writer->columns && nr > terminal_limit ? terminal_limit : nr;
	bool has_images = false;

	measure(writer, NULL, heading);
	for (u32 i = 0; i < nr_shown; i++) {
		measure(writer, &rows[i], rows[i].name);
		has_images |= *rows[i].image;
	}
	outbuf__putc(writer->out, '\n');
	put_row(writer, NULL, heading, has_images ? "Image" : "");
	for (u32 i = 0; i < nr_shown; i++)
		put_row(writer, &rows[i], rows[i].name, rows[i].image);
	writer->cell.length = 0;
	if (nr_shown < nr) {
		outbuf__printf(&writer->cell, "and %u more, which a pipe or -o gets",
			       nr - nr_shown);
		put_line(writer);
	}
}

static void put_summary(struct top *writer)
{
	const struct amount *whole = writer->graph.nodes.at[GRAPH_ALL].total;

	if (writer->comparison.exists) {
		outbuf__puts(&writer->cell, "Before: ");
		metric__put_summary(&writer->metric, whole[BEFORE], &writer->cell);
		put_line(writer);
		outbuf__puts(&writer->cell, "After:  ");
	}
	metric__put_summary(&writer->metric, whole[AFTER], &writer->cell);
	put_line(writer);
	if (writer->comparison.exists) {
		outbuf__printf(&writer->cell, "Shares of %s; ~ is within sampling noise",
			       writer->comparison.normalized ? "each profile" :
							       "the newer profile");
		put_line(writer);
	}
}

int top__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct top writer CLEANUP(
		top__exit) = { .columns = job->columns, .cell.fd = OUTBUF_MEMORY, .out = out };
	int event = view__only_event(job->view, job->profile, error);
	struct amount whole[NR_SIDES];
	u32 nr_functions = 0;

	if (event < 0)
		return event;
	if (call_graph__init(&writer.graph, job->profile, job->view, 0) ||
	    call_graph__weigh(&writer.graph, event))
		return -ENOMEM;
	writer.metric = metric__of(job->profile, event, view__counts_samples(job->view));
	weigh(&writer.metric, writer.graph.nodes.at[GRAPH_ALL].total, whole);
	comparison__init(&writer.comparison, job->profile, job->view, whole);
	if (list_rows(&writer))
		return -ENOMEM;
	while (nr_functions < writer.rows.nr && !writer.rows.at[nr_functions].node->is_root)
		nr_functions++;

	put_summary(&writer);
	put_table(&writer, writer.rows.at, nr_functions, "Function", TERMINAL_FUNCTIONS);
	/* A lone root is the whole again. */
	if (writer.rows.nr > nr_functions + 1)
		put_table(&writer, writer.rows.at + nr_functions, writer.rows.nr - nr_functions,
			  "Root", TERMINAL_ROOTS);
	return writer.cell.error;
}
