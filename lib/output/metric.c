// SPDX-License-Identifier: GPL-2.0-only
#include "output/metric.h"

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

void metric__put_value(const struct metric *metric, u64 value, struct outbuf *out)
{
	static const char *const units[] = { " us", " ms", " s" };
	double time = (double)value / 1000;
	size_t unit = 0;

	if (!metric__is_in(metric, UNIT_NANOSECONDS) || !value) {
		number__put_scaled(out, value, metric->decimals, true);
		return;
	}
	for (; time >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		time /= 1000;
	number__put_fixed(out, time, 2);
	outbuf__puts(out, units[unit]);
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
