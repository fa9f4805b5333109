// SPDX-License-Identifier: GPL-2.0-only
#include "survey.h"

#include "base/heap.h"
#include "base/worker.h"

#define FORMAT_LOST (1U << 4) /* PERF_FORMAT_LOST, from Linux 6.0 */
#define MISC_LOST_BY_FILTER (1U << 15) /* dropped on purpose, by perf record --filter */

struct pass {
	struct survey *survey;
	struct record_reader reader;
	u64 lost_records, lost_samples;
	change_list found; /* since the horizon last moved */
	u64 nr_changes, nr_rounds;
	bool in_doubt;
	u64 nr_samples_before_change; /* the first change that follows a sample */
};

static int add_change(struct pass *pass, const struct record *record)
{
	struct survey *survey = pass->survey;
	struct task_change change = { .time = record->time, .sequence = pass->nr_changes++ };
	int status = change__read(&change, record, &survey->strings);

	if (status <= 0)
		return status;
	if (!pass->nr_samples_before_change)
		pass->nr_samples_before_change = survey->nr_samples;
	if (survey->recording->timed) {
		/* A record that has no time, or is too late for it, takes effect where perf is. */
		bool late = change.time <= pass->reader.delivered;

		change.due = late ? pass->reader.delivered : change.time;
		change.round = late ? pass->nr_rounds : 0;
	} else if (survey->nr_samples) {
		return 0; /* it comes after all samples, or else no change is of use */
	} else if (change.time) {
		pass->in_doubt = true; /* perf sorts some records and not others */
	}
	return array__push(&pass->found, change) < 0 ? -ENOMEM : 0;
}

static int publish(struct pass *pass, u64 horizon)
{
	struct survey *survey = pass->survey;

	pthread_mutex_lock(&survey->lock);

	int error = array__reserve(&survey->changes, pass->found.nr);

	for (u32 i = 0; !error && i < pass->found.nr; i++)
		survey->changes.at[survey->changes.nr++] = pass->found.at[i];
	pass->found.nr = 0;
	survey->horizon = horizon;
	pthread_cond_signal(&survey->progressed);
	pthread_mutex_unlock(&survey->lock);
	return error;
}

int survey__collect(struct survey *survey, u64 time, change_list *pending, u64 *horizon)
{
	int error = 0;

	pthread_mutex_lock(&survey->lock);
	while (survey->horizon <= time)
		pthread_cond_wait(&survey->progressed, &survey->lock);
	for (u32 i = 0; !error && i < survey->changes.nr; i++)
		error = heap__push(pending, &survey->changes.at[i], change__is_before);
	array__exit(&survey->changes);
	*horizon = survey->horizon;
	pthread_mutex_unlock(&survey->lock);
	return error;
}

static int add_throttle(struct survey *survey, const struct record *record)
{
	struct throttled key = { .id = RECORD_U64(record, throttle, id) };
	u64 time = RECORD_U64(record, throttle, time);
	int index = table__intern(&survey->throttled, &key, sizeof(key.id));

	if (index < 0)
		return index;

	struct throttled *event = &survey->throttled.at[index];

	if (record->type == PERF_RECORD_THROTTLE) {
		survey->nr_throttles++;
		event->since = time;
	} else if (event->since && event->since < time) {
		survey->throttled_time =
			saturating_add(survey->throttled_time, time - event->since);
		event->since = 0;
	}
	return 0;
}

static int visit(struct pass *pass, const struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		pass->survey->nr_samples++;
		return 0;
	case PERF_RECORD_FINISHED_ROUND:
		pass->nr_rounds++;
		return publish(pass, pass->reader.delivered);
	case PERF_RECORD_LOST:
		pass->lost_records =
			saturating_add(pass->lost_records, RECORD_U64(record, lost, lost));
		return 0;
	case PERF_RECORD_LOST_SAMPLES:
		if (!(record->misc & MISC_LOST_BY_FILTER))
			pass->lost_samples = saturating_add(pass->lost_samples,
							    RECORD_U64(record, lost_samples, lost));
		return 0;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		return add_throttle(pass->survey, record);
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		pass->survey->nr_switches++;
		return 0;
	default:
		return add_change(pass, record);
	}
}

static void conclude(struct pass *pass, bool counts_losses)
{
	struct survey *survey = pass->survey;

	/* Where the kernel counts losses per event, perf record reports the same ones again. */
	if (!counts_losses)
		survey->nr_lost = saturating_add(pass->lost_records, pass->lost_samples);
	else if (pass->lost_records > pass->lost_samples)
		survey->nr_lost = pass->lost_records;
	else
		survey->nr_lost = pass->lost_samples;

	survey->changes_first =
		!pass->in_doubt && (!pass->nr_samples_before_change ||
				    pass->nr_samples_before_change == survey->nr_samples);
	if (publish(pass, NO_TIME))
		survey->error = -ENOMEM;
}

static void *run(void *argument)
{
	struct survey *survey = argument;
	struct pass pass = { .survey = survey, .reader.recording = survey->recording };
	bool counts_losses = false;
	struct record record;
	int status;

	array__for_each(event, &survey->recording->events)
		counts_losses |= !!(event->read_format & FORMAT_LOST);
	while ((status = record_reader__next(&pass.reader, &record)) > 0) {
		time_span__add(&survey->times, record.time);
		status = atomic_load_explicit(&survey->cancelled, memory_order_relaxed) ?
				 -ECANCELED :
				 visit(&pass, &record);
		if (status)
			break;
	}
	survey->error = status;
	conclude(&pass, counts_losses);
	record_reader__exit(&pass.reader);
	array__exit(&pass.found);
	atomic_store_explicit(&survey->done, true, memory_order_release);
	return NULL;
}

int survey__start(struct survey *survey, const struct recording *recording)
{
	*survey = (struct survey){ .recording = recording,
				   .lock = PTHREAD_MUTEX_INITIALIZER,
				   .progressed = PTHREAD_COND_INITIALIZER };
	if (recording__is_live(recording)) {
		survey->done = true;
		return 0;
	}

	int error = worker__start(&survey->thread, run, survey);

	survey->running = !error;
	return error;
}

void survey__wait(struct survey *survey)
{
	if (survey->running)
		pthread_join(survey->thread, NULL);
	survey->running = false;
}

void survey__cancel(struct survey *survey)
{
	survey->cancelled = true;
	survey__wait(survey);
}

void survey__exit(struct survey *survey)
{
	survey__cancel(survey);
	array__exit(&survey->changes);
	table__exit(&survey->throttled);
	string_pool__exit(&survey->strings);
}
