/* SPDX-License-Identifier: GPL-2.0-only */
/* The labels that --by asks of each sample: its CPU, and its tracepoint's fields. */
#ifndef FLAME_FOLD_LABELLER_H
#define FLAME_FOLD_LABELLER_H

#include "fold/evlist.h"

#define NR_RECENT_CPUS 256

struct cpu_labels {
	labels_id rest, labels; /* without the CPU, and with it; 0 if not yet known */
	s32 cpu;
};

struct labeller {
	struct profile *profile;
	const struct view *view;
	struct fold_stats *stats;
	bool is_needed;
	struct outbuf text;
	struct cpu_labels recent[NR_RECENT_CPUS];
};

/* The arguments stay the caller's. labeller__exit() is safe on all zeros. */
void labeller__init(struct labeller *labeller, struct profile *profile, const struct view *view,
		    struct fold_stats *stats);
void labeller__exit(struct labeller *labeller);

/* For when the profile has been made anew. */
static inline void labeller__forget(struct labeller *labeller)
{
	memset(labeller->recent, 0, sizeof(labeller->recent));
}

int labeller__label(struct labeller *labeller, const struct evsel *evsel,
		    const struct sample *sample);

/* Returns the id of the sample's labels, or -ENOMEM. */
static inline int labeller__find(struct labeller *labeller, const struct evsel *evsel,
				 const struct sample *sample)
{
	return labeller->is_needed ? labeller__label(labeller, evsel, sample) : 0;
}

#endif
