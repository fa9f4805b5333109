// SPDX-License-Identifier: GPL-2.0-only
#include "profile/call_tree.h"

static bool ends_list(const struct call_tree *tree, u32 frame)
{
	return tree->naming.lists.at[frame].name == NAMING_END;
}

static u32 last_of_list(const struct call_tree *tree, u32 frame)
{
	while (!ends_list(tree, frame))
		frame++;
	return frame - 1;
}

/* Adds to ->found what follows @branch, whose frame is the one that was just walked. */
static int descend(struct call_tree *tree, struct branch branch)
{
	const struct stack_index *index = &tree->index;

	if (!ends_list(tree, ++branch.frame))
		return array__push(&tree->found, branch);

	u32 from = stack_index__seek(index, branch.from, branch.to, branch.place + 1);

	for (u32 child = branch.place + 1; from < branch.to; child = index->places[child].end) {
		child = stack_index__child(index, branch.place, child, from);

		u32 to = stack_index__seek(index, from, branch.to, index->places[child].end);
		int frame = naming__location(&tree->naming, index->places[child].location);

		if (frame < 0 ||
		    array__push(&tree->found, (struct branch){ frame, child, from, to }) < 0)
			return -ENOMEM;
		from = to;
	}
	return 0;
}

/* The same in reverse. The place of a branch is the stack that is yet to be walked. */
static int ascend(struct call_tree *tree, struct branch branch)
{
	const struct stack_index *index = &tree->index;

	if (tree->naming.lists.at[branch.frame].kind == KIND_ROOT)
		return ends_list(tree, --branch.frame) ? 0 : array__push(&tree->found, branch);
	for (branch.frame -= !!branch.frame; ends_list(tree, branch.frame);) {
		const struct stack *stack = &index->stacks[branch.place];

		if (!branch.place) {
			branch.frame = last_of_list(tree, index->entries[branch.from].roots);
			if (ends_list(tree, branch.frame))
				return 0;
			break;
		}

		int list = naming__location(&tree->naming, stack->location);

		if (list < 0)
			return list;
		branch.frame = last_of_list(tree, list);
		branch.place = stack->parent;
	}
	return array__push(&tree->found, branch);
}

/* Adds @branch to its node. Returns whether anything follows it. */
static bool merge(const struct call_tree *tree, struct call_node *node, const struct branch *branch)
{
	const struct stack_index *index = &tree->index;

	stack_index__add(index, branch->from, branch->to, node->total);
	if (tree->reverse || !ends_list(tree, branch->frame + 1) ||
	    index->entries[branch->from].place != branch->place)
		return true;

	u32 end = stack_index__seek(index, branch->from, branch->to, branch->place + 1);

	stack_index__add_exactly(index, branch->from, end, node->self);
	node->has_self = true;
	return end < branch->to;
}

/* Makes a pending node of each name in ->found, and keeps there the branches that go on. */
static int group_by_name(struct call_tree *tree)
{
	u32 kept = 0;

	if (tree->slots.nr < tree->naming.names.nr &&
	    array__resize(&tree->slots, tree->naming.names.nr))
		return -ENOMEM;
	array__for_each(branch, &tree->found) {
		const struct named_frame *frame = &tree->naming.lists.at[branch->frame];
		u32 *slot = &tree->slots.at[frame->name];

		if (!*slot) {
			struct call_node node = { .frame = *frame, .depth = tree->node.depth + 1 };

			if (array__push(&tree->pending, node) < 0)
				return -ENOMEM;
			*slot = tree->pending.nr;
		}

		struct call_node *node = &tree->pending.at[*slot - 1];

		node->frame.inlined &= frame->inlined;
		if (frame->kind > node->frame.kind)
			node->frame.kind = frame->kind;
		if (merge(tree, node, branch)) {
			node->nr_branches++;
			tree->found.at[kept++] = *branch;
		}
	}
	tree->found.nr = kept;
	return 0;
}

/* Stacks the branches in the order of their nodes, so that the next node's are on top. */
static int stack_branches(struct call_tree *tree, u32 first)
{
	if (array__reserve(&tree->branches, tree->found.nr))
		return -ENOMEM;
	for (u32 i = first; i < tree->pending.nr; i++) {
		const struct call_node *node = &tree->pending.at[i];

		if (node->nr_branches)
			tree->slots.at[node->frame.name] = tree->branches.nr;
		tree->branches.nr += node->nr_branches;
	}
	array__for_each(branch, &tree->found)
		tree->branches.at[tree->slots.at[tree->naming.lists.at[branch->frame].name]++] =
			*branch;
	for (u32 i = first; i < tree->pending.nr; i++)
		tree->slots.at[tree->pending.at[i].frame.name] = 0;
	return 0;
}

static int expand(struct call_tree *tree)
{
	u32 first = tree->pending.nr;

	tree->found.nr = 0;
	for (u32 i = 0; i < tree->node.nr_branches; i++) {
		struct branch branch = tree->branches.at[tree->branches.nr + i];

		if ((tree->reverse ? ascend(tree, branch) : descend(tree, branch)) < 0)
			return -ENOMEM;
	}
	if (group_by_name(tree) || tree->arrange(tree, first))
		return -ENOMEM;
	return stack_branches(tree, first);
}

int call_tree__next(struct call_tree *tree)
{
	tree->branches.nr -= tree->node.nr_branches;
	if (tree->node.nr_branches && !tree->skip && expand(tree))
		return -ENOMEM;
	tree->skip = false;
	tree->node.nr_branches = 0;
	if (!tree->pending.nr)
		return 0;
	tree->node = tree->pending.at[--tree->pending.nr];
	return 1;
}

static int compare_names(const void *left, const void *right, void *tree)
{
	return strcmp(call_tree__name(tree, right), call_tree__name(tree, left));
}

static int compare_weights(const void *left, const void *right, void *context)
{
	const struct call_tree *tree = context;
	const struct amount *a = ((const struct call_node *)left)->total;
	const struct amount *b = ((const struct call_node *)right)->total;
	double x = (double)a[AFTER].weight + (double)a[BEFORE].weight * tree->comparison.scale;
	double y = (double)b[AFTER].weight + (double)b[BEFORE].weight * tree->comparison.scale;

	return (x > y) - (x < y) ?: compare_names(left, right, context);
}

static int sort_siblings(struct call_tree *tree, u32 first,
			 int (*compare)(const void *, const void *, void *))
{
	if (tree->pending.nr - first > 1)
		qsort_r(&tree->pending.at[first], tree->pending.nr - first,
			sizeof(*tree->pending.at), compare, tree);
	return 0;
}

static int by_name(struct call_tree *tree, u32 first)
{
	return sort_siblings(tree, first, compare_names);
}

int call_tree__by_weight(struct call_tree *tree, u32 first)
{
	return sort_siblings(tree, first, compare_weights);
}

/* A branch for each list of root frames or, in reverse, for each stack under one. */
static int plant(struct call_tree *tree)
{
	const struct stack_index *index = &tree->index;
	const struct index_entry *entries = index->entries;
	struct call_node all = { .frame.kind = KIND_ROOT };

	for (u32 from = 0, to = 0; from < index->nr_entries; from = to) {
		while (to < index->nr_entries && entries[to].roots == entries[from].roots &&
		       (!tree->reverse || entries[to].place == entries[from].place))
			to++;

		struct branch branch = { entries[from].roots - 1, 0, from, to };

		if (tree->reverse) {
			branch.frame = 0;
			branch.place = index->profile->totals.at[entries[from].total].stack;
		}
		merge(tree, &all, &branch);
		if (array__push(&tree->branches, branch) < 0)
			return -ENOMEM;
	}
	all.nr_branches = tree->branches.nr;
	comparison__init(&tree->comparison, index->profile, tree->naming.view, all.total);
	return array__push(&tree->pending, all) < 0 ? -ENOMEM : 0;
}

int call_tree__init(struct call_tree *tree, const struct profile *profile, const struct view *view,
		    event_id event, u32 flags)
{
	bool by_samples = (flags & CALL_TREE_BY_SAMPLES) || view__counts_samples(view);

	*tree = (struct call_tree){ .arrange = by_name, .reverse = flags & CALL_TREE_REVERSE };
	if (naming__init(&tree->naming, profile, view, flags) ||
	    stack_index__init(&tree->index, &tree->naming, event, by_samples))
		return -ENOMEM;
	return plant(tree);
}

void call_tree__exit(struct call_tree *tree)
{
	naming__exit(&tree->naming);
	stack_index__exit(&tree->index);
	array__exit(&tree->pending);
	array__exit(&tree->branches);
	array__exit(&tree->found);
	array__exit(&tree->slots);
}
