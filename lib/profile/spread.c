// SPDX-License-Identifier: GPL-2.0-only
#include "profile/spread.h"

#include <math.h>

#include "profile/call_graph.h"

/* Over the runs, of one quantity. */
struct sums {
	double values, squares;
	double sampling; /* the variances that sampling explains */
};

struct node_sums {
	struct sums of[NR_EXTENTS][2];
};

struct runs {
	struct call_graph graph;
	ARRAY(struct node_sums) nodes;
	bool by_samples;
	u32 nr;
};

static void runs__exit(struct runs *runs)
{
	call_graph__exit(&runs->graph);
	array__exit(&runs->nodes);
}

static void sums__add(struct sums *sums, double value, double sampling)
{
	sums->values += value;
	sums->squares += value * value;
	sums->sampling += sampling;
}

static void add_amount(const struct runs *runs, struct sums sums[2], struct amount part)
{
	struct amount all = runs->graph.nodes.at[GRAPH_ALL].total[BEFORE];
	double weight = (double)(runs->by_samples ? part.count : part.weight);
	double whole = (double)(runs->by_samples ? all.count : all.weight);

	if (weight <= 0)
		return;

	double share = weight / whole, count = (double)(part.count ?: 1);

	sums__add(&sums[false], weight, weight * weight / count);
	sums__add(&sums[true], share, share * share / count * (1 - share));
}

static int add_run(struct runs *runs, event_id event, u32 run)
{
	struct call_graph *graph = &runs->graph;

	graph->only_run = run + 1;
	if (call_graph__weigh(graph, event) || array__resize(&runs->nodes, graph->nodes.nr))
		return -ENOMEM;
	for (u32 id = 0; id < graph->nodes.nr; id++) {
		add_amount(runs, runs->nodes.at[id].of[SELF], graph->nodes.at[id].self[BEFORE]);
		add_amount(runs, runs->nodes.at[id].of[TOTAL], graph->nodes.at[id].total[BEFORE]);
	}
	return 0;
}

static double relative_variance(const struct sums *sums, double n)
{
	double mean = sums->values / n;
	double excess = (sums->squares - n * mean * mean) / (n - 1) - sums->sampling / n;

	if (mean <= 0 || excess <= 0)
		return 0;
	/* That of one run against the mean of n; and few runs tell it poorly. */
	return excess / (mean * mean) * (1 + 1 / n) * pow((n + 1) / (n - 1), 1.5);
}

/* A thread may have the name of a function: the wider variation then stands for both. */
static void widen(struct variation *variation, const struct node_sums *sums, u32 nr_runs)
{
	for (enum extent extent = 0; extent < NR_EXTENTS; extent++) {
		for (u32 i = 0; i < 2; i++)
			variation->of[extent][i] =
				fmax(variation->of[extent][i],
				     relative_variance(&sums->of[extent][i], nr_runs));
	}
}

static int add_name(struct spread *spread, const char *name)
{
	int id = string_pool__add(&spread->names, name);

	return id < 0 || array__resize(&spread->by_name, spread->names.nr) ? -ENOMEM : id;
}

int spread__init(struct spread *spread, const struct profile *profile, const struct view *view,
		 event_id event)
{
	struct runs runs CLEANUP(runs__exit) = { .by_samples = view__counts_samples(view),
						 .nr = profile__nr_runs(profile) };

	*spread = (struct spread){};
	if (runs.nr == 1)
		return 0;
	if (call_graph__init(&runs.graph, profile, view, 0))
		return -ENOMEM;
	for (u32 run = 0; run < runs.nr; run++) {
		if (add_run(&runs, event, run))
			return -ENOMEM;
	}
	widen(&spread->whole, &runs.nodes.at[GRAPH_ALL], runs.nr);
	for (u32 node = GRAPH_ALL + 1; node < runs.nodes.nr; node++) {
		int id =
			add_name(spread, call_graph__name(&runs.graph, &runs.graph.nodes.at[node]));

		if (id < 0)
			return id;
		widen(&spread->by_name.at[id], &runs.nodes.at[node], runs.nr);
	}
	return 0;
}

void spread__exit(struct spread *spread)
{
	string_pool__exit(&spread->names);
	array__exit(&spread->by_name);
}

int spread__find(struct spread *spread, const char *name, struct variation *variation)
{
	*variation = (struct variation){};
	if (!spread->names.nr)
		return 0;

	int id = add_name(spread, name);

	if (id >= 0)
		*variation = spread->by_name.at[id];
	return id < 0 ? id : 0;
}
