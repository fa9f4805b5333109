/* SPDX-License-Identifier: GPL-2.0-only */
/* The labels that --by asks of each sample: its CPU, and its tracepoint's fields. */
#ifndef FLAME_SCRIPT_LABELLER_H
#define FLAME_SCRIPT_LABELLER_H

#include "sources.h"

#define NR_RECENT_CPUS 256

struct cpu_labels {
	labels_id rest, labels; /* without the CPU, and with it; 0 if not yet known */
	s32 cpu;
};

struct labeller {
	struct profile *profile;
	const struct view *view;
	bool is_needed;
	u64 nr_without_cpu;
	struct outbuf text;
	struct cpu_labels recent[NR_RECENT_CPUS];
};

/* @profile and @view stay the caller's. labeller__exit() is safe on all zeros. */
void labeller__init(struct labeller *labeller, struct profile *profile, const struct view *view);
void labeller__exit(struct labeller *labeller);

/* Returns the id of the sample's labels, or -ENOMEM. */
int labeller__find(struct labeller *labeller, const struct source *source,
		   const struct perf_dlfilter_sample *sample);

#endif
