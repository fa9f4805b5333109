// SPDX-License-Identifier: GPL-2.0-only
#include "output/export/export.h"

#include <ctype.h>

/* Each row of pprof and callgrind has a column for each metric, so they grow as rows times events.
 */
#define MAX_EVENTS 1000

void metrics__exit(struct metrics *metrics)
{
	array__exit(metrics);
	free(metrics->has_event);
}

void metric__put_name(const struct metric *metric, const struct metrics *all,
		      const struct profile *profile, struct outbuf *out)
{
	const char *measure = profile__text(profile, profile->events.at[metric->event].measure);

	if (!*metric->event_name || (metric->is_count && !all->has_many_names))
		outbuf__puts(out, "samples");
	else if (metric->is_count || strcmp(measure, MEASURE_PERIOD))
		outbuf__printf(out, "%s_%s", metric->event_name,
			       metric->is_count ? "samples" : measure);
	else
		outbuf__puts(out, metric->event_name);
}

static int notice_comparison(struct profile *profile)
{
	if (!profile__is_comparison(profile))
		return 0;
	return profile__noticef(
		profile, "comparison", 0, 0,
		"The formats svg, folded, top, tree, markdown and json show the change",
		"This format holds no comparison: the older profile is left out");
}

int export__one_metric(const struct output_job *job, struct metric *metric, struct error *error)
{
	int event = view__only_event(job->view, job->profile, error);

	if (event < 0)
		return event;
	*metric = metric__of(job->profile, event, view__counts_samples(job->view));
	return notice_comparison(job->profile);
}

static int add_metric(struct metrics *metrics, struct metric metric)
{
	/* An event that was weighed in several ways has the same samples in each row. */
	array__for_each(other, metrics) {
		if (other->event_name == metric.event_name &&
		    (other->event == metric.event || metric.is_count) &&
		    metric__is_in(other, "samples") == metric__is_in(&metric, "samples"))
			return 0;
	}
	if (array__push(metrics, metric) < 0)
		return -ENOMEM;
	metrics->has_many_names |= metric.event_name != metrics->at->event_name;
	return 0;
}

static int choose_events(struct metrics *metrics, struct profile *profile, event_id shown)
{
	u32 nr = 0;

	metrics->has_event = calloc(profile->events.nr, sizeof(*metrics->has_event));
	if (!metrics->has_event)
		return -ENOMEM;
	array__for_each(total, &profile->totals) {
		nr += !metrics->has_event[total->event];
		metrics->has_event[total->event] = true;
	}
	if (nr <= MAX_EVENTS)
		return 0;
	for (event_id event = 0; event < profile->events.nr; event++)
		metrics->has_event[event] = event == shown;
	return profile__noticef(profile, "events", 0, 0, "Choose another with --event.",
				"Of %u events only %s is written, as this format is limited to %u",
				nr, profile__text(profile, profile->events.at[shown].name),
				MAX_EVENTS);
}

int export__all_metrics(const struct output_job *job, struct metrics *metrics, struct error *error)
{
	struct profile *profile = job->profile;
	int shown = view__event(job->view, profile, error);

	if (shown < 0)
		return shown;

	int err = choose_events(metrics, profile, shown) ?:
							   add_metric(metrics,
								      metric__of(profile, shown, view__counts_samples(job->view)));

	for (event_id event = 0; !err && event < profile->events.nr; event++) {
		if (metrics->has_event[event])
			err = add_metric(metrics, metric__of(profile, event, false)) ?:
				      add_metric(metrics, metric__of(profile, event, true));
	}
	return err ?: notice_comparison(profile);
}

void export__make_word(struct outbuf *text)
{
	for (size_t i = 0; i < text->length; i++) {
		if (!isascii(text->data[i]) || !isalnum(text->data[i]))
			text->data[i] = '_';
	}
}

const char *export__title(const struct output_job *job)
{
	return job->picture->title						      ?:
		       profile__get(job->profile, &job->profile->facts, FACT_COMMAND) ?:
											"perf";
}

u64 export__fact(const struct profile *profile, const char *key)
{
	u64 number;

	return profile__number(profile, key, &number) ? number : 0;
}
