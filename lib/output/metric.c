// SPDX-License-Identifier: GPL-2.0-only
#include "output/metric.h"

#include <math.h>

#include "base/text.h"
#include "output/number.h"

struct metric metric__of(const struct profile *profile, event_id id, bool is_count)
{
	const struct event *event = &profile->events.at[id];

	return (struct metric){
		.event = id,
		.is_count = is_count,
		.event_name = profile__text(profile, event->name),
		.unit = is_count ? "samples" : profile__text(profile, event->unit),
		.decimals = is_count ? 0 : event->decimals,
	};
}

/* Brings *@time from nanoseconds to the unit that it returns. */
static const char *scale_time(double *time)
{
	static const char *const units[] = { " us", " ms", " s" };
	size_t unit = 0;

	for (*time /= 1000; *time >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		*time /= 1000;
	return units[unit];
}

void metric__put_value(const struct metric *metric, u64 value, struct outbuf *out)
{
	double time = (double)value;

	if (!metric__is_in(metric, UNIT_NANOSECONDS) || !value) {
		number__put_scaled(out, value, metric->decimals, true);
		return;
	}

	const char *unit = scale_time(&time);

	number__put_fixed(out, time, 2);
	outbuf__puts(out, unit);
}

void metric__put_rounded(const struct metric *metric, double value, struct outbuf *out)
{
	const char *unit = metric__is_in(metric, UNIT_NANOSECONDS) ? scale_time(&value) : NULL;

	number__put_rounded(out, value / pow(10, metric->decimals), 0);
	outbuf__puts(out, unit ?: " ");
	text__put_printable(out, unit ? "" : metric->unit);
}

void metric__put_summary(const struct metric *metric, struct amount whole, struct outbuf *out)
{
	bool in_samples = metric__is_in(metric, "samples");
	u64 samples = in_samples ? metric__value(metric, whole) : whole.count;

	text__put_printable(out, metric->event_name);
	outbuf__puts(out, *metric->event_name ? ": " : "");
	number__put_scaled(out, samples, in_samples ? metric->decimals : 0, true);
	outbuf__puts(out, samples == 1 ? " sample" : " samples");
	if (in_samples)
		return;
	outbuf__puts(out, ", ");
	metric__put_value(metric, whole.weight, out);
	if (!metric__is_in(metric, UNIT_NANOSECONDS)) {
		outbuf__putc(out, ' ');
		text__put_printable(out, metric->unit);
	}
}
