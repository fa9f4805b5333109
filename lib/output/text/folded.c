// SPDX-License-Identifier: GPL-2.0-only
/*
 * Folded text, sorted by bytes without being held. Lines that go on through a
 * frame are contiguous, but the line that ends in it may be apart from them:
 * "run 5", "run.cold 2", "run;step 9". So those are two siblings in the walk.
 */
#include "output/number.h"
#include "output/writers.h"
#include "profile/call_tree.h"

struct folder {
	struct call_tree tree;
	u32 decimals;
	struct outbuf path; /* each frame with its ';' */
	ARRAY(size_t) lengths; /* of the path, by depth */
	struct outbuf tails[2]; /* for comparing */
};

static void folder__exit(struct folder *folder)
{
	call_tree__exit(&folder->tree);
	outbuf__exit(&folder->path);
	array__exit(&folder->lengths);
	outbuf__exit(&folder->tails[0]);
	outbuf__exit(&folder->tails[1]);
}

static void put_weights(const struct folder *folder, const struct call_node *node,
			struct outbuf *out)
{
	const struct comparison *comparison = &folder->tree.comparison;

	if (comparison->exists) {
		long double before = node->self[BEFORE].weight;

		if (comparison->normalized)
			before = before * comparison->whole[AFTER].weight /
				 comparison->whole[BEFORE].weight;
		outbuf__putc(out, ' ');
		number__put_scaled(out, before < 0x1p64L ? (u64)before : UINT64_MAX,
				   folder->decimals, false);
	}
	outbuf__putc(out, ' ');
	number__put_scaled(out, node->self[AFTER].weight, folder->decimals, false);
}

/* The text of @node from byte @from of its name on, as far as all its lines share it. */
static const char *spell_tail(struct folder *folder, const struct call_node *node, size_t from,
			      struct outbuf *tail)
{
	tail->length = 0;
	outbuf__puts(tail, call_tree__name(&folder->tree, node) + from);
	if (node->has_self)
		put_weights(folder, node, tail);
	else
		outbuf__putc(tail, ';');
	return outbuf__string(tail) ?: "";
}

/* Backwards, since the last sibling is walked first. */
static int compare_lines(const void *left, const void *right, void *context)
{
	struct folder *folder = context;
	const struct call_node *first = right, *second = left;
	const u8 *a = (const u8 *)call_tree__name(&folder->tree, first);
	const u8 *b = (const u8 *)call_tree__name(&folder->tree, second);
	size_t common = 0;

	while (a[common] && a[common] == b[common])
		common++;

	int x = a[common] ?: first->has_self ? ' ' : ';';
	int y = b[common] ?: second->has_self ? ' ' : ';';

	if (x != y)
		return x - y;
	return strcmp(spell_tail(folder, first, common, &folder->tails[0]),
		      spell_tail(folder, second, common, &folder->tails[1]));
}

static int arrange_lines(struct call_tree *tree, u32 first)
{
	struct folder *folder = (struct folder *)tree;

	for (u32 i = first, end = tree->pending.nr; i < end; i++) {
		if (!tree->pending.at[i].has_self || !tree->pending.at[i].nr_branches)
			continue;

		struct call_node line = tree->pending.at[i];

		tree->pending.at[i].has_self = false;
		line.nr_branches = 0;
		if (array__push(&tree->pending, line) < 0)
			return -ENOMEM;
	}
	if (tree->pending.nr - first > 1)
		qsort_r(&tree->pending.at[first], tree->pending.nr - first,
			sizeof(*tree->pending.at), compare_lines, folder);
	return folder->tails[0].error ?: folder->tails[1].error;
}

static int put_node(struct folder *folder, const struct call_node *node, struct outbuf *out)
{
	struct outbuf *path = &folder->path;

	if (node->depth) {
		const struct pooled_string *name = &folder->tree.naming.names.at[node->frame.name];

		path->length = folder->lengths.at[node->depth - 1];
		outbuf__write(path, name->text, name->length);
	}
	if (node->has_self) {
		outbuf__write(out, path->data, path->length);
		put_weights(folder, node, out);
		outbuf__putc(out, '\n');
	}
	if (node->depth)
		outbuf__putc(path, ';');
	folder->lengths.nr = node->depth;
	if (array__push(&folder->lengths, path->length) < 0)
		return -ENOMEM;
	return path->error ?: out->error;
}

int folded__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct folder folder CLEANUP(folder__exit) = {
		.path.fd = OUTBUF_MEMORY,
		.tails = { { .fd = OUTBUF_MEMORY }, { .fd = OUTBUF_MEMORY } },
	};
	int event = view__only_event(job->view, job->profile, error);

	if (event < 0)
		return event;

	int err = call_tree__init(&folder.tree, job->profile, job->view, event,
				  NAMING_FOLDED | (job->mark_kernel ? NAMING_MARK_KERNEL : 0) |
					  (job->mark_jit ? NAMING_MARK_JIT : 0));

	folder.tree.arrange = arrange_lines;
	if (!folder.tree.index.by_samples)
		folder.decimals = job->profile->events.at[event].decimals;
	while (!err && (err = call_tree__next(&folder.tree)) > 0)
		err = put_node(&folder, &folder.tree.node, out);
	return err;
}
