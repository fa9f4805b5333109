// SPDX-License-Identifier: GPL-2.0-only
#include "output/text/report.h"

#include <math.h>

#include "output/number.h"

static struct figures figures_of(const struct report *report, const struct variation *variation,
				 enum extent extent, const struct amount *amounts)
{
	struct figures figures;

	for (enum side side = 0; side < NR_SIDES; side++)
		figures.amounts[side] =
			(struct amount){ amounts[side].count,
					 metric__value(&report->metric, amounts[side]) };
	figures.shown = variation__judge(variation, extent, &report->comparison, figures.amounts);
	figures.unscaled = variation__judge(variation, extent, &report->unscaled, figures.amounts);
	return figures;
}

int report__init(struct report *report, const struct profile *profile, const struct view *view,
		 int event)
{
	struct amount whole[NR_SIDES] = {};

	*report = (struct report){ .profile = profile, .view = view };
	if (event < 0)
		return event;
	report->metric = metric__of(profile, event, view__counts_samples(view));
	array__for_each(total, &profile->totals) {
		u64 weight = report->metric.is_count ? total->count : total->weight;

		if (total->event == (event_id)event)
			amount__add(&whole[profile__side(profile, total->labels)],
				    (struct amount){ total->count, weight });
	}
	comparison__init(&report->comparison, profile, view, whole);
	report->unscaled = comparison__unscaled(&report->comparison);
	if (spread__init(&report->spread, profile, view, event))
		return -ENOMEM;
	report->whole = figures_of(report, &report->spread.whole, TOTAL, whole);
	return 0;
}

void report__exit(struct report *report)
{
	spread__exit(&report->spread);
	array__exit(&report->rows);
	call_graph__exit(&report->graph);
}

int report__weigh(struct report *report, struct report_row *row, const struct amount *self,
		  const struct amount *total)
{
	struct variation variation;

	if (spread__find(&report->spread, row->name, &variation))
		return -ENOMEM;
	row->of[SELF] = figures_of(report, &variation, SELF, self);
	row->of[TOTAL] = figures_of(report, &variation, TOTAL, total);
	return 0;
}

struct order {
	bool is_comparison, by_name;
	enum extent extent;
};

/* In a plain profile all is "after", so this orders it by weight. */
static int compare_sizes(const struct change *a, const struct change *b)
{
	double x = fabs(a->after - a->before), y = fabs(b->after - b->before);

	return (x < y) - (x > y);
}

/* On one scale, what one function gains the others lose: the gain is the news. */
static int rank_of(const struct change *change)
{
	return !change->significant ? 2 : change->after > change->before ? 0 : 1;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct order *order = context;
	const struct report_row *a = left, *b = right;
	const struct change *x = &a->of[order->extent].shown, *y = &b->of[order->extent].shown;

	if (a->is_root != b->is_root)
		return a->is_root ? 1 : -1;
	if (order->by_name)
		return strcmp(a->name, b->name);
	if (order->is_comparison && rank_of(x) != rank_of(y))
		return rank_of(x) - rank_of(y);

	int by_size =
		compare_sizes(x, y) ?:
			compare_sizes(&a->of[!order->extent].shown, &b->of[!order->extent].shown);

	return by_size ?: strcmp(a->name, b->name);
}

int report__list(struct report *report, const char *sort)
{
	const struct profile *profile = report->profile;
	struct call_graph *graph = &report->graph;
	struct order order = { report->comparison.exists, sort && !strcmp(sort, "name"),
			       sort && !strcmp(sort, "total") ? TOTAL : SELF };

	if (call_graph__init(graph, profile, report->view, 0) ||
	    call_graph__weigh(graph, report->metric.event))
		return -ENOMEM;
	for (u32 id = GRAPH_ALL + 1; id < graph->nodes.nr; id++) {
		const struct graph_node *node = &graph->nodes.at[id];
		const char *path = profile__text(profile, profile->images.at[node->image].path);
		struct report_row row = {
			.name = call_graph__name(graph, node),
			.image = node->in_many_images ? "(several)" : basename(path),
			.is_root = node->is_root,
		};

		if (report->comparison.exists)
			row.image = "";
		if (report__weigh(report, &row, node->self, node->total) ||
		    array__push(&report->rows, row) < 0)
			return -ENOMEM;
		report->nr_functions += !row.is_root;
	}
	if (report->rows.nr)
		qsort_r(report->rows.at, report->rows.nr, sizeof(*report->rows.at), compare_rows,
			&order);
	return 0;
}

struct amount report__before(const struct report *report, const struct figures *figures)
{
	return amount__mean(figures->amounts[BEFORE], report->comparison.nr_runs);
}

void report__put_summary(const struct report *report, struct outbuf *out)
{
	const struct comparison *comparison = &report->comparison;
	const struct change *total = &report->whole.unscaled;

	if (!comparison->exists) {
		metric__put_summary(&report->metric, report->whole.amounts[AFTER], out);
		outbuf__putc(out, '\n');
		return;
	}
	outbuf__puts(out, "Before: ");
	metric__put_summary(&report->metric, report__before(report, &report->whole), out);
	if (comparison->nr_runs > 1)
		outbuf__printf(out, "; the mean of %u runs", comparison->nr_runs);
	outbuf__puts(out, "\nAfter:  ");
	metric__put_summary(&report->metric, report->whole.amounts[AFTER], out);
	outbuf__puts(out, total->significant ? "; total " : "; total ~");
	number__put_growth(out, total->before, total->after);
	outbuf__printf(out, "\nShares of %s; ~ is within %s\n",
		       comparison->normalized ? "each profile" : "the newer profile",
		       comparison->nr_runs > 1 ? "the noise of sampling and of the runs" :
						 "sampling noise");
}

void report__put_change(const struct report *report, const struct figures *figures,
			struct outbuf *out)
{
	metric__put_rounded(&report->metric, figures->unscaled.before, out);
	outbuf__puts(out, " to ");
	metric__put_rounded(&report->metric, figures->unscaled.after, out);
	outbuf__puts(out, ", ");
	number__put_growth(out, figures->unscaled.before, figures->unscaled.after);
}
