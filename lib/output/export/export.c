// SPDX-License-Identifier: GPL-2.0-only
#include "output/export/export.h"

void metric__put_name(const struct metric *metric, const metric_list *all,
		      const struct profile *profile, struct outbuf *out)
{
	const char *measure = profile__text(profile, profile->events.at[metric->event].measure);
	bool only_event = true;

	array__for_each(other, all)
		only_event &= other->event_name == metric->event_name;
	if (!*metric->event_name || (metric->is_count && only_event))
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
	return profile__noticef(profile, "comparison", 0, 0,
				"The formats svg, folded and top show the change",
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

static int add_metric(metric_list *metrics, struct metric metric)
{
	/* An event that was weighed in several ways has the same samples in each row. */
	array__for_each(other, metrics) {
		if (other->event_name == metric.event_name &&
		    (other->event == metric.event || metric.is_count) &&
		    metric__is_in(other, "samples") == metric__is_in(&metric, "samples"))
			return 0;
	}
	return array__push(metrics, metric) < 0 ? -ENOMEM : 0;
}

int export__all_metrics(const struct output_job *job, metric_list *metrics, struct error *error)
{
	struct profile *profile = job->profile;
	int shown = view__event(job->view, profile, error);

	if (shown < 0)
		return shown;

	bool *has_samples = calloc(profile->events.nr, sizeof(*has_samples));

	if (!has_samples)
		return -ENOMEM;
	array__for_each(total, &profile->totals)
		has_samples[total->event] = true;

	int err = add_metric(metrics, metric__of(profile, shown, view__counts_samples(job->view)));

	for (event_id event = 0; !err && event < profile->events.nr; event++) {
		if (has_samples[event])
			err = add_metric(metrics, metric__of(profile, event, false)) ?:
				      add_metric(metrics, metric__of(profile, event, true));
	}
	free(has_samples);
	return err ?: notice_comparison(profile);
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
