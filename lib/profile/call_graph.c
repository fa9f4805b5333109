// SPDX-License-Identifier: GPL-2.0-only
#include "profile/call_graph.h"

#define NO_EDGE UINT32_MAX

int call_graph__init(struct call_graph *graph, const struct profile *profile,
		     const struct view *view, u32 flags)
{
	struct graph_node all = { .name = NAMING_END, .is_root = true, .kind = KIND_ROOT };

	*graph = (struct call_graph){ .flags = flags };
	if (naming__init(&graph->naming, profile, view, 0) ||
	    stack_walk__init(&graph->walk, &graph->naming) || array__push(&graph->nodes, all) < 0)
		return -ENOMEM;
	return 0;
}

void call_graph__exit(struct call_graph *graph)
{
	table__exit(&graph->nodes);
	table__exit(&graph->edges);
	naming__exit(&graph->naming);
	stack_walk__exit(&graph->walk);
	stack_index__exit(&graph->index);
	array__exit(&graph->nodes_of_frames);
	array__exit(&graph->open);
}

static int find_node(struct call_graph *graph, u32 place)
{
	if (place >= graph->nodes_of_frames.nr &&
	    array__resize(&graph->nodes_of_frames, graph->naming.lists.nr))
		return -ENOMEM;
	if (graph->nodes_of_frames.at[place])
		return (int)graph->nodes_of_frames.at[place];

	const struct profile *profile = graph->naming.profile;
	const struct named_frame *named = &graph->naming.lists.at[place];
	const struct frame *frame = &profile->frames.at[named->frame];
	struct graph_node node = {
		.name = named->name,
		.is_root = named->kind == KIND_ROOT,
		.image = profile->functions.at[frame->function].image,
		.file = frame->file,
		.kind = named->kind,
	};
	int id = table__intern(&graph->nodes, &node,
			       graph->flags & CALL_GRAPH_SOURCE ?
				       offsetof(struct graph_node, kind) :
				       offsetof(struct graph_node, image));

	if (id >= 0) {
		graph->nodes_of_frames.at[place] = id;
		graph->nodes.at[id].in_many_images |=
			profile->images.at[node.image].path !=
			profile->images.at[graph->nodes.at[id].image].path;
	}
	return id;
}

static int find_edge(struct call_graph *graph, const struct open_call *from, u32 callee)
{
	struct graph_edge edge = {
		.caller = from->shown, .line = from->line, .callee = callee, .event = graph->event
	};

	return table__intern(&graph->edges, &edge, offsetof(struct graph_edge, nr_open));
}

static int open_call(struct call_graph *graph, u32 place)
{
	int node = find_node(graph, place);

	if (node < 0 || array__reserve(&graph->open, 1))
		return -ENOMEM;

	struct open_call *call = &graph->open.at[graph->open.nr++];
	const struct open_call *from = call - 1;

	*call = (struct open_call){ .node = node, .edge = NO_EDGE, .shown = from->shown };
	graph->nodes.at[node].nr_open++;
	if (!(graph->flags & CALL_GRAPH_EDGES) || graph->nodes.at[node].hidden)
		return 0;

	int edge = find_edge(graph, from, node);

	if (edge < 0)
		return edge;
	graph->edges.at[edge].nr_open++;
	graph->edges.at[edge].is_direct |= from->shown == from->node;
	call->edge = edge;
	call->shown = node;
	if (graph->flags & CALL_GRAPH_SOURCE)
		call->line =
			graph->naming.profile->frames.at[graph->naming.lists.at[place].frame].line;
	return 0;
}

static void close_call(struct call_graph *graph)
{
	struct open_call *call = &graph->open.at[--graph->open.nr];
	struct graph_node *node = &graph->nodes.at[call->node];
	bool outermost = !--node->nr_open;

	for (u32 side = 0; side < NR_SIDES; side++) {
		if (graph->open.nr)
			amount__add(&call[-1].amount[side], call->amount[side]);
		if (outermost)
			amount__add(&node->total[side], call->amount[side]);
	}
	if (call->edge == NO_EDGE)
		return;

	struct graph_edge *edge = &graph->edges.at[call->edge];

	if (!--edge->nr_open)
		amount__add(&edge->amount, call->amount[AFTER]);
	if (outermost)
		amount__add(&edge->entering, call->amount[AFTER]);
}

static int add_total(struct call_graph *graph, const struct total *total)
{
	struct amount amount = { total->count, total->weight };
	enum side side = profile__side(graph->naming.profile, total->labels);

	if (side == BEFORE && graph->flags & CALL_GRAPH_EDGES)
		return 0;
	if (graph->only_run &&
	    (side != BEFORE ||
	     profile__run(graph->naming.profile, total->labels, MAX_RUNS) + 1 != graph->only_run))
		return 0;

	int kept = stack_walk__move(&graph->walk, total);

	if (kept < 0)
		return kept;
	while (graph->open.nr > (u32)kept + 1)
		close_call(graph);
	for (u32 depth = kept; depth < graph->walk.path.nr; depth++) {
		if (open_call(graph, graph->walk.path.at[depth]))
			return -ENOMEM;
	}

	struct open_call *leaf = &graph->open.at[graph->open.nr - 1];

	amount__add(&leaf->amount[side], amount);
	amount__add(&graph->nodes.at[leaf->node].self[side], amount);
	if (!(graph->flags & CALL_GRAPH_SOURCE))
		return 0;

	int edge = find_edge(graph, leaf, GRAPH_SELF);

	if (edge < 0)
		return edge;
	amount__add(&graph->edges.at[edge].amount, amount);
	return 0;
}

int call_graph__weigh(struct call_graph *graph, event_id event)
{
	/* In the index's order, each stack is entered once. */
	if (!graph->index.profile || event != graph->event) {
		stack_index__exit(&graph->index);
		graph->event = event;
		if (stack_index__init(&graph->index, &graph->naming, event, false))
			return -ENOMEM;
	}
	array__for_each(node, &graph->nodes) {
		memset(node->self, 0, sizeof(node->self));
		memset(node->total, 0, sizeof(node->total));
	}
	if (array__push(&graph->open, (struct open_call){ .node = GRAPH_ALL, .edge = NO_EDGE }) < 0)
		return -ENOMEM;
	graph->nodes.at[GRAPH_ALL].nr_open = 1;
	stack_walk__restart(&graph->walk);
	for (u32 i = 0; i < graph->index.nr_entries; i++) {
		if (add_total(graph,
			      &graph->naming.profile->totals.at[graph->index.entries[i].total]))
			return -ENOMEM;
	}
	while (graph->open.nr)
		close_call(graph);
	return 0;
}
