/* SPDX-License-Identifier: GPL-2.0-only */
/* What the writers of other tools' formats share. */
#ifndef FLAME_OUTPUT_EXPORT_H
#define FLAME_OUTPUT_EXPORT_H

#include "output/writers.h"
#include "profile/change.h"

#define EXPORTER "flame.so " FLAME_VERSION

/* A quantity that is written: an event's weight, or its number of samples. */
struct metric {
	event_id event;
	bool is_count;
	const char *event_name, *unit;
	u32 decimals;
};

typedef ARRAY(struct metric) metric_list;

struct metric metric__of(const struct profile *profile, event_id id, bool is_count);

static inline u64 metric__value(const struct metric *metric, struct amount amount)
{
	return metric->is_count ? amount.count : amount.weight;
}

static inline bool metric__is_in(const struct metric *metric, const char *unit)
{
	return !strcmp(metric->unit, unit);
}

/* For a person: "12.3 ms", or a number without its unit. */
void metric__put_value(const struct metric *metric, u64 value, struct outbuf *out);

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

/* "cpu-clock: 400 samples, 100 ms", made safe for a terminal. */
void export__put_summary(const struct metric *metric, struct amount whole, struct outbuf *out);

/* --title, or the recorded command. */
const char *export__title(const struct output_job *job);

/* A fact that is a number, or 0. */
u64 export__fact(const struct profile *profile, const char *key);

#endif
