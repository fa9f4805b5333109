/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FLAME_OUTPUT_METRIC_H
#define FLAME_OUTPUT_METRIC_H

#include "base/outbuf.h"
#include "profile/change.h"
#include "profile/profile.h"

/* A quantity that is written: an event's weight, or its number of samples. */
struct metric {
	event_id event;
	bool is_count;
	const char *event_name, *unit;
	u32 decimals;
};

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

/* For a sentence, always with a unit: "412 ms", "1,234 cycles". */
void metric__put_rounded(const struct metric *metric, double value, struct outbuf *out);

/* "cpu-clock: 400 samples, 100 ms", made safe for a terminal. */
void metric__put_summary(const struct metric *metric, struct amount whole, struct outbuf *out);

#endif
