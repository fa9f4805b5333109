/* SPDX-License-Identifier: GPL-2.0-only */
/* What the writers of other tools' formats share. */
#ifndef FLAME_OUTPUT_EXPORT_H
#define FLAME_OUTPUT_EXPORT_H

#include "output/metric.h"
#include "output/writers.h"

#define EXPORTER "flame.so " FLAME_VERSION

/* What a format that holds many metrics writes. All zeros is empty. */
struct metrics {
	ARRAY(struct metric); /* the one that the view shows is first */
	bool *has_event; /* by event */
	bool has_many_names; /* of events */
};

void metrics__exit(struct metrics *metrics);

/* A name that no other of @all has, such as "cycles", "samples" or "kmem:kmalloc_bytes_alloc". */
void metric__put_name(const struct metric *metric, const struct metrics *all,
		      const struct profile *profile, struct outbuf *out);

/*
 * Choose what to write, for a format that holds one metric and for one that holds many. If events
 * or the older side of a comparison are left out, they add a notice. Return 0 or a negative errno.
 */
int export__one_metric(const struct output_job *job, struct metric *metric, struct error *error);
int export__all_metrics(const struct output_job *job, struct metrics *metrics, struct error *error);

/* Replaces each byte of @text, which is in memory, by '_' unless it is a letter or a digit. */
void export__make_word(struct outbuf *text);

/* --title, or the recorded command. */
const char *export__title(const struct output_job *job);

/* A fact that is a number, or 0. */
u64 export__fact(const struct profile *profile, const char *key);

#endif
