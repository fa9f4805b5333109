// SPDX-License-Identifier: GPL-2.0-only
#include "survey.h"

#include <signal.h>

#include "records.h"

#define FORMAT_LOST (1U << 4) /* PERF_FORMAT_LOST, from Linux 6.0 */
#define MISC_LOST_BY_FILTER (1U << 15) /* dropped on purpose, by perf record --filter */

struct pass {
	struct survey *survey;
	struct record_reader reader;
	u64 lost_records, lost_samples;
	bool sorted; /* by perf */
	bool hardware_trace;
};

static int add_change(struct pass *pass, const struct record *record, s32 pid)
{
	struct survey *survey = pass->survey;
	u64 time = pass->sorted ? record->time : 0;

	if (time || survey->nr_samples)
		survey->needs_time = true;
	/* A record that comes too late for its time, or has none, takes effect where perf is. */
	if (time < pass->reader.delivered)
		time = pass->reader.delivered;
	if (!time)
		return 0;
	return array__push(&survey->changes, (struct change){ time, pid }) < 0 ? -ENOMEM : 0;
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
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER)
			return add_change(pass, record, EVERY_PROCESS);
		return add_change(pass, record, (s32)RECORD_U32(record, mmap, pid));
	case PERF_RECORD_COMM:
		return add_change(pass, record, (s32)RECORD_U32(record, comm, pid));
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		return add_change(pass, record, (s32)RECORD_U32(record, fork, pid));
	case PERF_RECORD_KSYMBOL:
	case PERF_RECORD_BPF_EVENT:
		return add_change(pass, record, EVERY_PROCESS);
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
	case PERF_RECORD_AUXTRACE_INFO:
		pass->hardware_trace = true;
		return 0;
	default:
		return 0;
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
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

	array__sort(&survey->changes, compare_changes);
	/* Samples decoded from a hardware trace come when the decoder gets to them. */
	survey->changes_known =
		!survey->error && !pass->hardware_trace && (pass->sorted || !survey->needs_time);
}

static void *run(void *argument)
{
	struct survey *survey = argument;
	struct pass pass = { survey, { .recording = survey->recording }, .sorted = true };
	bool counts_losses = false;
	struct record record;
	int status;

	array__for_each(event, &survey->recording->events) {
		pass.sorted &= event->sample_id_all && event->sample_type & PERF_SAMPLE_TIME;
		counts_losses |= !!(event->read_format & FORMAT_LOST);
	}
	while ((status = record_reader__next(&pass.reader, &record)) > 0) {
		if (is_real_time(record.time)) {
			if (!survey->first_time || record.time < survey->first_time)
				survey->first_time = record.time;
			if (record.time > survey->last_time)
				survey->last_time = record.time;
		}
		status = atomic_load_explicit(&survey->cancelled, memory_order_relaxed) ?
				 -ECANCELED :
				 visit(&pass, &record);
		if (status)
			break;
	}
	survey->error = status;
	conclude(&pass, counts_losses);
	record_reader__exit(&pass.reader);
	atomic_store_explicit(&survey->done, true, memory_order_release);
	return NULL;
}

int survey__start(struct survey *survey, const struct recording *recording)
{
	*survey = (struct survey){ .recording = recording };
	if (recording__is_live(recording)) {
		survey->done = true;
		return 0;
	}

	sigset_t all, old;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);

	int error = pthread_create(&survey->thread, NULL, run, survey);

	pthread_sigmask(SIG_SETMASK, &old, NULL);
	survey->running = !error;
	return -error;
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
}
