/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A walk over the call tree that a view shows: siblings of one name are one
 * node, and a node comes before its children. The tree is never held whole, and
 * a subtree that is skipped costs nothing.
 *
 *	while ((err = call_tree__next(&tree)) > 0)
 *		use(&tree.node);
 */
#ifndef FLAME_PROFILE_CALL_TREE_H
#define FLAME_PROFILE_CALL_TREE_H

#include "profile/stack_index.h"

/* Beside the NAMING_ flags. */
#define CALL_TREE_REVERSE 0x100 /* from the leaves; nodes then have no self amount */
#define CALL_TREE_BY_SAMPLES 0x200 /* whatever the view says */

struct call_node {
	/* Of the frames merged here: the first, with the highest kind; inlined if all are. */
	struct named_frame frame;
	u32 depth; /* 0 for the node of all samples, which comes first and has no frame */
	struct amount total[NR_SIDES]; /* weights are divided by 2^index.shift */
	struct amount self[NR_SIDES];
	bool has_self; /* a stack ends here, if only with no weight */
	u32 nr_branches; /* 0 if it has no children */
};

/* The stacks that go on from a node through one frame. */
struct branch {
	u32 frame; /* in the naming's lists */
	u32 place; /* in reverse, the stack */
	u32 from, to; /* entries */
};

struct call_tree {
	struct call_node node; /* the current one */
	struct naming naming;
	struct stack_index index;
	struct comparison comparison; /* holds the whole amounts of a plain profile too */

	/*
	 * Orders the siblings in ->pending from @first on: the last is walked first.
	 * It may add nodes without branches. By name, unless the caller sets another.
	 */
	int (*arrange)(struct call_tree *tree, u32 first);
	ARRAY(struct call_node) pending;

	bool reverse, skip;
	ARRAY(struct branch) branches, found;
	ARRAY(u32) slots; /* by name; zero between steps */
};

/* Returns 0 or -ENOMEM; call_tree__exit() is safe after either, and on all zeros. */
int call_tree__init(struct call_tree *tree, const struct profile *profile, const struct view *view,
		    event_id event, u32 flags);
void call_tree__exit(struct call_tree *tree);

/* Moves ->node on. Returns 1, 0 at the end, or -ENOMEM. */
int call_tree__next(struct call_tree *tree);

/* Leaves out all that is below the current node. */
static inline void call_tree__skip(struct call_tree *tree)
{
	tree->skip = true;
}

static inline const char *call_tree__name(const struct call_tree *tree,
					  const struct call_node *node)
{
	return node->depth ? naming__text(&tree->naming, node->frame.name) : NAME_OF_ALL;
}

/* For ->arrange: the heaviest first, with both sides of a comparison on one scale. */
int call_tree__by_weight(struct call_tree *tree, u32 first);

#endif
