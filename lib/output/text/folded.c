// SPDX-License-Identifier: GPL-2.0-only
/*
 * Folded text, sorted by bytes without being held. Lines that go on through a
 * frame are contiguous, but the line that ends in it may be apart from them:
 * "run 5", "run.cold 2", "run;step 9". So those are two siblings in the walk.
 */
#include "base/text.h"
#include "output/number.h"
#include "output/writers.h"
#include "profile/call_tree.h"

struct folded {
	struct call_tree tree;
	u32 decimals;
	bool is_terminal;
	struct outbuf path; /* each frame with its ';' */
	ARRAY(size_t) lengths; /* of the path, by depth */
	struct outbuf tails[2]; /* for comparing */
};

static void folded__exit(struct folded *writer)
{
	call_tree__exit(&writer->tree);
	outbuf__exit(&writer->path);
	array__exit(&writer->lengths);
	outbuf__exit(&writer->tails[0]);
	outbuf__exit(&writer->tails[1]);
}

static void put_weights(const struct folded *writer, const struct call_node *node,
			struct outbuf *out)
{
	const struct comparison *comparison = &writer->tree.comparison;

	if (comparison->exists) {
		long double before = node->self[BEFORE].weight;

		if (comparison->normalized)
			before = before * comparison->whole[AFTER].weight /
				 comparison->whole[BEFORE].weight;
		else
			before /= comparison->nr_runs;
		outbuf__putc(out, ' ');
		number__put_scaled(out, before < 0x1p64L ? (u64)before : UINT64_MAX,
				   writer->decimals, false);
	}
	outbuf__putc(out, ' ');
	number__put_scaled(out, node->self[AFTER].weight, writer->decimals, false);
}

/* The text of @node from byte @from of its name on, as far as all its lines share it. */
static const char *spell_tail(struct folded *writer, const struct call_node *node, size_t from,
			      struct outbuf *tail)
{
	tail->length = 0;
	outbuf__puts(tail, call_tree__name(&writer->tree, node) + from);
	if (node->has_self)
		put_weights(writer, node, tail);
	else
		outbuf__putc(tail, ';');
	return outbuf__string(tail) ?: "";
}

/* Backwards, since the last sibling is walked first. */
static int compare_lines(const void *left, const void *right, void *context)
{
	struct folded *writer = context;
	const struct call_node *first = right, *second = left;
	const u8 *a = (const u8 *)call_tree__name(&writer->tree, first);
	const u8 *b = (const u8 *)call_tree__name(&writer->tree, second);
	size_t common = 0;

	while (a[common] && a[common] == b[common])
		common++;

	int x = a[common] ?: first->has_self ? ' ' : ';';
	int y = b[common] ?: second->has_self ? ' ' : ';';

	if (x != y)
		return x - y;
	return strcmp(spell_tail(writer, first, common, &writer->tails[0]),
		      spell_tail(writer, second, common, &writer->tails[1]));
}

static int arrange_lines(struct call_tree *tree, u32 first)
{
	struct folded *writer = (struct folded *)tree;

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
			sizeof(*tree->pending.at), compare_lines, writer);
	return writer->tails[0].error ?: writer->tails[1].error;
}

static int put_node(struct folded *writer, const struct call_node *node, struct outbuf *out)
{
	struct outbuf *path = &writer->path;

	if (node->depth) {
		const struct pooled_string *name = &writer->tree.naming.names.at[node->frame.name];

		path->length = writer->lengths.at[node->depth - 1];
		outbuf__write(path, name->text, name->length);
	}
	if (node->has_self) {
		if (writer->is_terminal)
			text__put_printable(out, outbuf__string(path) ?: "");
		else
			outbuf__write(out, path->data, path->length);
		put_weights(writer, node, out);
		outbuf__putc(out, '\n');
	}
	if (node->depth)
		outbuf__putc(path, ';');
	writer->lengths.nr = node->depth;
	if (array__push(&writer->lengths, path->length) < 0)
		return -ENOMEM;
	return path->error ?: out->error;
}

int folded__write(const struct output_job *job, struct outbuf *out, struct error *error)
{
	struct folded writer CLEANUP(folded__exit) = {
		.is_terminal = job->is_terminal,
		.path.fd = OUTBUF_MEMORY,
		.tails = { { .fd = OUTBUF_MEMORY }, { .fd = OUTBUF_MEMORY } },
	};
	int event = view__only_event(job->view, job->profile, error);

	if (event < 0)
		return event;

	int err = call_tree__init(&writer.tree, job->profile, job->view, event,
				  NAMING_FOLDED | (job->mark_kernel ? NAMING_MARK_KERNEL : 0) |
					  (job->mark_jit ? NAMING_MARK_JIT : 0));

	writer.tree.arrange = arrange_lines;
	if (!writer.tree.index.by_samples)
		writer.decimals = job->profile->events.at[event].decimals;
	while (!err && (err = call_tree__next(&writer.tree)) > 0)
		err = put_node(&writer, &writer.tree.node, out);
	return err;
}
