// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Callgrind format. Its readers take a function's inclusive cost to be the sum of
 * the calls to it, so a call to a function that is on the stack already costs nothing.
 */
#include "base/text.h"
#include "output/export/export.h"
#include "profile/call_graph.h"

#define UNKNOWN "???"

/* A name is spelled out once, and is a number from then on. */
typedef ARRAY(bool) name_set;

struct callgrind {
	const struct profile *profile;
	struct metrics metrics;
	struct call_graph graph;
	ARRAY(struct amount) wholes; /* by event */
	ARRAY(struct amount) costs; /* by event, of the line being written; else all 0 */
	name_set objects, files, functions;
	bool needs_all; /* some stack has no root frame */
	struct outbuf *out;
};

static void callgrind__exit(struct callgrind *writer)
{
	metrics__exit(&writer->metrics);
	call_graph__exit(&writer->graph);
	array__exit(&writer->wholes);
	array__exit(&writer->costs);
	array__exit(&writer->objects);
	array__exit(&writer->files);
	array__exit(&writer->functions);
}

static void put_name(struct outbuf *out, const char *key, name_set *set, u32 id, const char *text)
{
	outbuf__puts(out, key);
	outbuf__puts(out, "=(");
	outbuf__decimal(out, id + 1ULL);
	outbuf__putc(out, ')');
	if (!set->at[id]) {
		outbuf__putc(out, ' ');
		text__put_printable(out, text[strspn(text, " ")] ? text : UNKNOWN);
		set->at[id] = true;
	}
	outbuf__putc(out, '\n');
}

static void put_function(struct callgrind *writer, u32 id, bool is_callee)
{
	const struct profile *profile = writer->profile;
	const struct graph_node *node = &writer->graph.nodes.at[id];
	string_id path = profile->images.at[node->image].path;

	put_name(writer->out, is_callee ? "cob" : "\nob", &writer->objects, path,
		 profile__text(profile, path));
	put_name(writer->out, is_callee ? "cfi" : "fl", &writer->files, node->file,
		 profile__text(profile, node->file));
	put_name(writer->out, is_callee ? "cfn" : "fn", &writer->functions, id,
		 call_graph__name(&writer->graph, node));
}

static void put_costs(struct callgrind *writer, const struct amount *by_event)
{
	array__for_each(metric, &writer->metrics) {
		outbuf__putc(writer->out, ' ');
		outbuf__decimal(writer->out, metric__value(metric, by_event[metric->event]));
	}
	outbuf__putc(writer->out, '\n');
}

/* The edges in [@first, @end) differ only in their event. */
static void put_edge(struct callgrind *writer, const struct graph_edge *first,
		     const struct graph_edge *end)
{
	bool is_call = first->callee != GRAPH_SELF;
	struct outbuf *out = writer->out;

	if (is_call) {
		put_function(writer, first->callee, true);
		outbuf__puts(out, "calls=");
		outbuf__decimal(out, first->amount.count ?: 1);
		outbuf__puts(out, " 0\n");
	}
	outbuf__decimal(out, first->line);
	for (const struct graph_edge *edge = first; edge < end; edge++)
		writer->costs.at[edge->event] = is_call ? edge->entering : edge->amount;
	put_costs(writer, writer->costs.at);
	for (const struct graph_edge *edge = first; edge < end; edge++)
		writer->costs.at[edge->event] = (struct amount){};
}

static int compare_edges(const void *left, const void *right)
{
	const struct graph_edge *a = left, *b = right;

	if (a->caller != b->caller)
		return a->caller < b->caller ? -1 : 1;
	if (a->line != b->line)
		return a->line < b->line ? -1 : 1;
	if (a->callee != b->callee)
		return a->callee > b->callee ? -1 : 1;
	return order(a->event, b->event);
}

static void put_body(struct callgrind *writer)
{
	struct call_graph *graph = &writer->graph;
	const struct graph_edge *first = graph->edges.at, *last = first + graph->edges.nr, *end;
	u32 caller = GRAPH_SELF;

	table__unhash(&graph->edges);
	array__sort(&graph->edges, compare_edges);
	for (; first < last; first = end) {
		for (end = first + 1;
		     end < last && !memcmp(first, end, offsetof(struct graph_edge, event));)
			end++;
		if (first->caller == GRAPH_ALL && !writer->needs_all)
			continue;
		if (first->caller != caller)
			put_function(writer, first->caller, false);
		caller = first->caller;
		put_edge(writer, first, end);
	}
}

/* The full name, or one word of letters and digits. */
static int put_metric(struct callgrind *writer, const struct metric *metric, bool as_word)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	metric__put_name(metric, &writer->metrics, writer->profile, &name);
	if (metric->decimals)
		outbuf__printf(&name, " x1e-%u", metric->decimals);
	if (as_word)
		export__make_word(&name);
	if (!outbuf__string(&name))
		return -ENOMEM;
	outbuf__putc(writer->out, ' ');
	text__put_printable(writer->out, name.data);
	return 0;
}

static int put_header(struct callgrind *writer, const char *title)
{
	struct outbuf *out = writer->out;
	int err = 0;

	outbuf__puts(out, "# callgrind format\nversion: 1\ncreator: " EXPORTER "\ncmd: ");
	text__put_printable(out, title);
	outbuf__puts(out, "\npositions: line\n");
	array__for_each(metric, &writer->metrics) {
		outbuf__puts(out, "event:");
		err = err ?: put_metric(writer, metric, true);
		outbuf__puts(out, " :");
		err = err ?: put_metric(writer, metric, false);
		outbuf__puts(out, " (");
		text__put_printable(out, metric->unit);
		outbuf__puts(out, ")\n");
	}
	outbuf__puts(out, "events:");
	array__for_each(metric, &writer->metrics)
		err = err ?: put_metric(writer, metric, true);
	outbuf__puts(out, "\nsummary:");
	put_costs(writer, writer->wholes.at);
	return err;
}

static int weigh_events(struct callgrind *writer)
{
	struct call_graph *graph = &writer->graph;

	if (array__resize(&writer->wholes, writer->profile->events.nr))
		return -ENOMEM;
	for (event_id event = 0; event < writer->profile->events.nr; event++) {
		if (!writer->metrics.has_event[event])
			continue;
		if (call_graph__weigh(graph, event))
			return -ENOMEM;
		writer->wholes.at[event] = graph->nodes.at[GRAPH_ALL].total[AFTER];
	}
	array__for_each(edge, &graph->edges) {
		if (edge->caller == GRAPH_ALL)
			writer->needs_all |= edge->callee == GRAPH_SELF ||
					     !graph->nodes.at[edge->callee].is_root;
	}
	return 0;
}

int callgrind__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	const struct profile *profile = job->profile;
	struct callgrind writer CLEANUP(callgrind__exit) = { .profile = profile, .out = out };
	int err =
		export__all_metrics(job, &writer.metrics, error) ?:
			call_graph__init(&writer.graph, profile, job->view, CALL_GRAPH_EDGES | CALL_GRAPH_SOURCE) ?:
			weigh_events(&writer);

	if (err)
		return err;
	if (array__resize(&writer.costs, profile->events.nr) ||
	    array__resize(&writer.objects, profile->strings.nr) ||
	    array__resize(&writer.files, profile->strings.nr) ||
	    array__resize(&writer.functions, writer.graph.nodes.nr) ||
	    put_header(&writer, export__title(job)))
		return -ENOMEM;
	put_body(&writer);
	return 0;
}
