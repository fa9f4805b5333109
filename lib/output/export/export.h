/* SPDX-License-Identifier: GPL-2.0-only */
/* What the writers of other tools' formats share. */
#ifndef FLAME_OUTPUT_EXPORT_H
#define FLAME_OUTPUT_EXPORT_H

#include "output/metric.h"
#include "output/writers.h"

#define EXPORTER "flame.so " FLAME_VERSION

typedef ARRAY(struct metric) metric_list;

/* A name that no other of @all has, such as "cycles", "samples" or "kmem:kmalloc_bytes_alloc". */
void metric__put_name(const struct metric *metric, const metric_list *all,
		      const struct profile *profile, struct outbuf *out);

/*
 * For a format that holds one metric, and for one that holds all: the one that the view
 * shows is then the first. Both add notices of the events, and of the side of a comparison,
 * that are left out. They return 0 or a negative errno.
 */
int export__one_metric(const struct output_job *job, struct metric *metric, struct error *error);
int export__all_metrics(const struct output_job *job, metric_list *metrics, struct error *error);

/* --title, or the recorded command. */
const char *export__title(const struct output_job *job);

/* A fact that is a number, or 0. */
u64 export__fact(const struct profile *profile, const char *key);

#endif
