/* SPDX-License-Identifier: GPL-2.0-only */
/* Functions and the calls between them. A sample counts once in each, however it recurses. */
#ifndef FLAME_PROFILE_CALL_GRAPH_H
#define FLAME_PROFILE_CALL_GRAPH_H

#include "profile/stack_index.h"
#include "profile/stack_walk.h"

#define CALL_GRAPH_EDGES 1 /* the side BEFORE is then left out */
#define CALL_GRAPH_SOURCE 2 /* with edges: tell images, files and lines apart; self is an edge */

#define GRAPH_ALL 0 /* the node that calls the outermost frames */
#define GRAPH_SELF UINT32_MAX

struct graph_node {
	string_id name; /* of the naming */
	u32 is_root; /* a thread or a label */
	image_id image;
	string_id file; /* the key ends here, or without CALL_GRAPH_SOURCE before the image */
	u8 kind; /* as in a named_frame */
	bool in_many_images;
	bool hidden; /* the caller's to set: edges then lead past the node */
	u32 nr_open;
	struct amount self[NR_SIDES], total[NR_SIDES];
};

struct graph_edge {
	u32 caller, line;
	u32 callee; /* or GRAPH_SELF */
	event_id event; /* the key ends here */
	u32 nr_open;
	bool is_direct; /* at times, with no hidden node between */
	struct amount amount;
	struct amount entering; /* of the calls whose callee was not on the stack yet */
};

struct open_call {
	u32 node, edge;
	u32 shown, line; /* the nearest node that is not hidden, and where that one is */
	struct amount amount[NR_SIDES];
};

struct call_graph {
	TABLE(struct graph_node) nodes;
	TABLE(struct graph_edge) edges;
	struct naming naming;
	u32 flags; /* may change between events, but for CALL_GRAPH_SOURCE */
	u32 only_run; /* so may this: one run of the baseline, plus one; 0 weighs all */

	struct stack_walk walk;
	struct stack_index index;
	event_id event; /* that of the index */
	ARRAY(u32) nodes_of_frames; /* by place in the naming's lists; 0 until known */
	ARRAY(struct open_call) open;
};

/* Returns 0 or -ENOMEM; call_graph__exit() is safe after either, and on all zeros. */
int call_graph__init(struct call_graph *graph, const struct profile *profile,
		     const struct view *view, u32 flags);
void call_graph__exit(struct call_graph *graph);

/*
 * Sets the nodes' amounts to those of @event, and adds its edges. Weights are the
 * event's own, whatever the view. Returns 0 or -ENOMEM.
 */
int call_graph__weigh(struct call_graph *graph, event_id event);

static inline const char *call_graph__name(const struct call_graph *graph,
					   const struct graph_node *node)
{
	return node == graph->nodes.at ? NAME_OF_ALL : naming__text(&graph->naming, node->name);
}

#endif
