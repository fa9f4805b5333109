// SPDX-License-Identifier: GPL-2.0-only
#include "fold/labeller.h"

void labeller__init(struct labeller *labeller, struct profile *profile, const struct view *view,
		    struct fold_stats *stats)
{
	*labeller = (struct labeller){ profile, view, stats, .text.fd = OUTBUF_MEMORY };
	for (u32 i = 0; i < view->nr_roots; i++)
		labeller->is_needed |= view->roots[i].kind == ROOT_LABEL;
}

void labeller__exit(struct labeller *labeller)
{
	outbuf__exit(&labeller->text);
}

/* Takes ->text as the value. */
static int add_text(struct labeller *labeller, labels_id rest, const char *key)
{
	const char *value = outbuf__string(&labeller->text);

	labeller->text.length = 0;
	return value ? profile__labels(labeller->profile, rest, key, value) : -ENOMEM;
}

static int add_cpu(struct labeller *labeller, labels_id rest, s32 cpu)
{
	if (cpu < 0) {
		fold_stats__add(labeller->stats, COUNT_WITHOUT_CPU, 1);
		return (int)rest;
	}

	struct cpu_labels *recent = &labeller->recent[cpu % NR_RECENT_CPUS];

	if (!recent->labels || recent->rest != rest || recent->cpu != cpu) {
		outbuf__decimal(&labeller->text, cpu);

		int labels = add_text(labeller, rest, LABEL_CPU);

		if (labels < 0)
			return labels;
		*recent = (struct cpu_labels){ rest, labels, cpu };
	}
	return (int)recent->labels;
}

int labeller__label(struct labeller *labeller, const struct evsel *evsel,
		    const struct sample *sample)
{
	int labels = 0;

	for (u32 i = 0; i < labeller->view->nr_roots && labels >= 0; i++) {
		const struct root *root = &labeller->view->roots[i];

		if (evsel->root_fields[i]) {
			field__write(evsel->root_fields[i], sample, &labeller->text);
			labels = add_text(labeller, labels, root->label);
		} else if (root->kind == ROOT_LABEL && !strcmp(root->label, LABEL_CPU)) {
			labels = add_cpu(labeller, labels, sample->cpu);
		}
	}
	return labels;
}
