// SPDX-License-Identifier: GPL-2.0-only
/* A Graphviz call graph, pruned to what a person can read. */
#include <math.h>

#include "base/text.h"
#include "output/export/export.h"
#include "output/label.h"
#include "output/number.h"
#include "profile/call_graph.h"

#define MAX_NODES 60
#define MAX_EDGES 120 /* beside each node's heaviest caller */
#define LEAST_NODE_SHARE 0.005
#define LEAST_EDGE_SHARE 0.001
#define LINE_LENGTH 32
#define LABEL_LENGTH (4 * LINE_LENGTH)
#define TOOLTIP_LENGTH 1000

struct ranked {
	u64 value;
	u32 id;
};

struct dot {
	struct metric metric;
	struct call_graph graph;
	ARRAY(struct ranked) ranking;
	u64 whole, heaviest_self;
	u32 nr_shown;
	struct outbuf text, *out;
};

static void dot__exit(struct dot *writer)
{
	call_graph__exit(&writer->graph);
	array__exit(&writer->ranking);
	outbuf__exit(&writer->text);
}

static u64 value_of(const struct dot *writer, const struct amount *amount)
{
	return metric__value(&writer->metric, *amount);
}

static double share_of(const struct dot *writer, u64 value)
{
	return writer->whole ? (double)value / (double)writer->whole : 0;
}

static int heaviest_first(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->value != b->value)
		return a->value > b->value ? -1 : 1;
	return a->id < b->id ? -1 : 1;
}

/* Shows the heaviest hidden nodes, by their self or their total, until @limit are shown. */
static int show_nodes(struct dot *writer, bool by_self, u32 limit)
{
	struct call_graph *graph = &writer->graph;

	writer->ranking.nr = 0;
	for (u32 id = GRAPH_ALL + 1; id < graph->nodes.nr; id++) {
		const struct graph_node *node = &graph->nodes.at[id];
		u64 value = value_of(writer, by_self ? node->self : node->total);

		if (node->hidden && value &&
		    array__push(&writer->ranking, (struct ranked){ value, id }) < 0)
			return -ENOMEM;
	}
	array__sort(&writer->ranking, heaviest_first);
	array__for_each(ranked, &writer->ranking) {
		bool slight = share_of(writer, ranked->value) < LEAST_NODE_SHARE;

		/* A small graph is drawn whole, and a flat one is not left empty. */
		if (writer->nr_shown == limit ||
		    (slight && (by_self || writer->nr_shown >= MAX_NODES / 3)))
			break;
		graph->nodes.at[ranked->id].hidden = false;
		writer->nr_shown++;
	}
	return 0;
}

/* The first pass chooses the nodes, and the second finds the edges between them. */
static int build_graph(struct dot *writer)
{
	struct call_graph *graph = &writer->graph;

	if (call_graph__weigh(graph, writer->metric.event))
		return -ENOMEM;
	writer->whole = value_of(writer, graph->nodes.at[GRAPH_ALL].total);
	array__for_each(node, &graph->nodes) {
		node->hidden = true;
		if (value_of(writer, node->self) > writer->heaviest_self)
			writer->heaviest_self = value_of(writer, node->self);
	}
	graph->flags = CALL_GRAPH_EDGES;
	return show_nodes(writer, true, MAX_NODES / 2)	    ?:
		       show_nodes(writer, false, MAX_NODES) ?:
		       call_graph__weigh(graph, writer->metric.event);
}

enum text_use {
	NAME,
	CAPTION,
	TOOLTIP
};

/* Graphviz reads HTML's entities in a string, and its own escapes: in a tooltip, twice. */
static void put_text(struct outbuf *out, const char *text, enum text_use use)
{
	bool is_tooltip = use == TOOLTIP;
	u32 limit = is_tooltip ? TOOLTIP_LENGTH : LABEL_LENGTH, column = 0;

	for (; *text && limit; limit--) {
		u32 character = text__next(&text);

		if (character == '&')
			outbuf__puts(out, "&amp;");
		else if (character == '\\')
			outbuf__puts(out, is_tooltip ? "\\\\\\\\" : "\\\\");
		else if (character == '"')
			outbuf__puts(out, "\\\"");
		else if (text__is_control(character) || (character | 1) == 0xffff)
			text__put(out, REPLACEMENT_CHARACTER);
		else
			text__put(out, character);

		bool at_joint = character < 0x80 && strchr(":,/. ", (int)character) && *text != ':';

		if (++column >= (at_joint ? LINE_LENGTH * 3 / 4 : LINE_LENGTH * 3 / 2) && *text &&
		    use == NAME) {
			outbuf__puts(out, "\\n");
			column = 0;
		}
	}
	outbuf__puts(out, *text ? ".." : "");
}

/* Writes ->text, and empties it. */
static void put_spelled(struct dot *writer, enum text_use use)
{
	put_text(writer->out, outbuf__string(&writer->text) ?: "", use);
	writer->text.length = 0;
}

static void put_share(const struct dot *writer, const char *before, u64 value)
{
	outbuf__puts(writer->out, before);
	number__put_percent(writer->out, share_of(writer, value));
}

static void put_amount(const struct dot *writer, const char *before, u64 value)
{
	put_share(writer, before, value);
	outbuf__puts(writer->out, " (");
	metric__put_value(&writer->metric, value, writer->out);
	outbuf__putc(writer->out, ')');
}

static void put_color(struct outbuf *out, double heat, const u8 from[3], const u8 to[3])
{
	outbuf__puts(out, "\"#");
	for (int i = 0; i < 3; i++)
		outbuf__printf(out, "%02x", (u8)(from[i] + (to[i] - from[i]) * sqrt(heat)));
	outbuf__putc(out, '"');
}

static void put_node(struct dot *writer, const struct graph_node *node)
{
	const char *name = call_graph__name(&writer->graph, node);
	u64 self = value_of(writer, node->self), total = value_of(writer, node->total);
	double heat = self ? (double)self / (double)writer->heaviest_self : 0;
	struct outbuf *out = writer->out;

	outbuf__printf(out, "\tn%td [label=\"", node - writer->graph.nodes.at);
	if (strlen(name) > 2UL * LINE_LENGTH)
		label__put_without_arguments(name, &writer->text);
	else
		outbuf__puts(&writer->text, name);
	put_spelled(writer, NAME);
	if (self)
		put_amount(writer, "\\nself ", self);
	put_amount(writer, "\\ntotal ", total);
	outbuf__puts(out, "\" tooltip=\"");
	put_text(out, name, TOOLTIP);
	outbuf__printf(out, "\" fontsize=%d%s fillcolor=", 10 + (int)(10 * sqrt(heat)),
		       node->is_root ? " shape=ellipse" : "");
	put_color(out, heat, (u8[]){ 0xf7, 0xf5, 0xf0 }, (u8[]){ 0xff, 0x9a, 0x6b });
	outbuf__puts(out, "];\n");
}

static void put_edge(const struct dot *writer, const struct graph_edge *edge, u64 value)
{
	double share = share_of(writer, value);
	struct outbuf *out = writer->out;

	outbuf__printf(out, "\tn%u -> n%u", edge->caller, edge->callee);
	put_share(writer, " [label=\" ", value);
	outbuf__printf(out, "\" weight=%d%s penwidth=", 1 + (int)(99 * share),
		       edge->is_direct ? "" : " style=dashed");
	number__put_fixed(out, 1 + 4 * share, 1);
	outbuf__puts(out, " color=");
	put_color(out, share, (u8[]){ 0xaa, 0xa8, 0xa4 }, (u8[]){ 0xb2, 0x30, 0x10 });
	outbuf__puts(out, "];\n");
}

static int put_edges(struct dot *writer)
{
	struct call_graph *graph = &writer->graph;
	TABLE(u32) reached = {};
	u32 nr_more = 0;
	int id = 0;

	writer->ranking.nr = 0;
	for (u32 i = 0; i < graph->edges.nr; i++) {
		struct ranked ranked = { value_of(writer, &graph->edges.at[i].amount), i };

		if (graph->edges.at[i].caller != GRAPH_ALL && ranked.value &&
		    array__push(&writer->ranking, ranked) < 0)
			return -ENOMEM;
	}
	array__sort(&writer->ranking, heaviest_first);
	array__for_each(ranked, &writer->ranking) {
		const struct graph_edge *edge = &graph->edges.at[ranked->id];
		u32 nr_reached = reached.nr;

		if (edge->caller != edge->callee)
			id = table__intern(&reached, &edge->callee, sizeof(edge->callee));
		if (id < 0)
			break;
		if (reached.nr > nr_reached ||
		    (share_of(writer, ranked->value) >= LEAST_EDGE_SHARE && nr_more++ < MAX_EDGES))
			put_edge(writer, edge, ranked->value);
	}
	table__exit(&reached);
	return id < 0 ? id : 0;
}

static int put_caption(struct dot *writer, const struct output_job *job)
{
	const struct call_graph *graph = &writer->graph;
	struct outbuf *out = writer->out;
	u64 left_out = 0;
	u32 nr = 0;

	for (u32 id = GRAPH_ALL + 1; id < graph->nodes.nr; id++) {
		const struct graph_node *node = &graph->nodes.at[id];

		nr += !!value_of(writer, node->total);
		if (node->hidden)
			left_out = saturating_add(left_out, value_of(writer, node->self));
	}
	outbuf__puts(out, "\tlabel=\"");
	put_text(out, export__title(job), CAPTION);
	outbuf__puts(out, "\\n");
	metric__put_summary(&writer->metric, graph->nodes.at[GRAPH_ALL].total[AFTER],
			    &writer->text);
	put_spelled(writer, CAPTION);
	if (writer->nr_shown < nr)
		outbuf__printf(out, "\\n%u of %u functions; a dashed call passes through others",
			       writer->nr_shown, nr);
	outbuf__puts(out, "\";\n");
	if (!left_out)
		return 0;
	return profile__noticef(
		job->profile, "pruned", left_out, writer->whole,
		"Draw a part with --focus, or use --format callgrind",
		"of the samples end in functions that are not drawn: the graph keeps %u of %u",
		writer->nr_shown, nr);
}

int dot__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct dot writer CLEANUP(dot__exit) = { .text.fd = OUTBUF_MEMORY, .out = out };
	int err = export__one_metric(job, &writer.metric, error)		      ?:
			  call_graph__init(&writer.graph, job->profile, job->view, 0) ?:
			  build_graph(&writer);

	if (err)
		return err;
	outbuf__puts(out,
		     "digraph profile {\n"
		     "\tgraph [fontname=\"sans-serif\" labelloc=t ranksep=0.25 nodesep=0.2];\n"
		     "\tnode [fontname=\"sans-serif\" shape=box style=filled color=\"#8a8782\"];\n"
		     "\tedge [fontname=\"sans-serif\" fontsize=9 arrowsize=0.6];\n");
	err = put_caption(&writer, job);
	array__for_each(node, &writer.graph.nodes) {
		if (!node->hidden)
			put_node(&writer, node);
	}
	err = err ?: put_edges(&writer);
	outbuf__puts(out, "}\n");
	return err ?: writer.text.error;
}
