// SPDX-License-Identifier: GPL-2.0-only
#include "common/series.h"

#include "base/worker.h"
#include "common/clock.h"
#include "common/message.h"
#include "common/program.h"
#include "profile/rebuild.h"

#define STUCK_SECONDS 10
#define POLL_INTERVAL (20 * MILLISECOND)

void series__init(struct series *series, const struct options *options, struct delivery *delivery)
{
	*series = (struct series){ options, delivery, .lock = PTHREAD_MUTEX_INITIALIZER,
				   .changed = PTHREAD_COND_INITIALIZER };
	then__init(&series->then, options->then, options->command.verbose);
}

/* Among many results, one with no samples is no failure. */
static void deliver(struct series *series, struct profile *profile, u64 date, bool may_be_empty)
{
	int status = delivery__write(series->delivery, profile, date, may_be_empty);

	if (status == DELIVERY_EMPTY)
		return;
	series->status = series->status ?: status;
	if (status && status != STATUS_GREW)
		return;
	series->nr_written++;
	then__start(&series->then, delivery__path(series->delivery));
}

static void wait_briefly(struct series *series)
{
	u64 end = clock__now(CLOCK_MONOTONIC) + POLL_INTERVAL;

	pthread_cond_clockwait(&series->changed, &series->lock, CLOCK_MONOTONIC,
			       &(struct timespec){ (time_t)(end / SECOND), (long)(end % SECOND) });
}

static void *work(void *argument)
{
	struct series *series = argument;
	struct dated_profile *next = series->backlog;

	pthread_mutex_lock(&series->lock);
	while (series->nr_waiting || !series->closing) {
		if (!series->nr_waiting) {
			series->busy_since = 0;
			if (then__poll(&series->then))
				wait_briefly(series);
			else
				pthread_cond_wait(&series->changed, &series->lock);
			continue;
		}
		if (!series->is_recording || !series->busy_since)
			series->busy_since = clock__now(CLOCK_MONOTONIC);
		pthread_mutex_unlock(&series->lock);
		deliver(series, &next->profile, next->date, true);
		profile__exit(&next->profile);
		pthread_mutex_lock(&series->lock);
		memmove(next, next + 1, --series->nr_waiting * sizeof(*next));
		pthread_cond_broadcast(&series->changed);
	}
	pthread_mutex_unlock(&series->lock);
	return NULL;
}

static bool is_stuck(const struct series *series)
{
	return series->busy_since &&
	       clock__now(CLOCK_MONOTONIC) - series->busy_since > STUCK_SECONDS * SECOND;
}

void series__add(struct series *series, struct profile *profile, u64 date, bool is_live)
{
	if (!series->has_thread)
		series->has_thread = !worker__start(&series->thread, work, series);
	if (!series->has_thread) {
		deliver(series, profile, date, true);
		return;
	}
	pthread_mutex_lock(&series->lock);
	while (series->nr_waiting == SERIES_BACKLOG && !(is_live && is_stuck(series)))
		wait_briefly(series);
	if (series->nr_waiting < SERIES_BACKLOG) {
		series->backlog[series->nr_waiting] = (struct dated_profile){ .date = date };
		profile__swap(&series->backlog[series->nr_waiting++].profile, profile);
		pthread_cond_broadcast(&series->changed);
	} else if (!series->nr_dropped++) {
		message("writing has been behind for %d s, so results are dropped until it catches up",
			STUCK_SECONDS);
	}
	pthread_mutex_unlock(&series->lock);
}

int series__finish(struct series *series, struct profile *last, u64 date)
{
	if (series->has_thread) {
		pthread_mutex_lock(&series->lock);
		series->closing = true;
		pthread_cond_broadcast(&series->changed);
		pthread_mutex_unlock(&series->lock);
		pthread_join(series->thread, NULL);
		series->has_thread = false;
	}
	/* After an episode of --when-cpu, there is nothing more to say of an empty rest. */
	if (last && (last->totals.nr || !series->options->when_cpu || !series->nr_written ||
		     profile__get(last, &last->facts, FACT_PARTIAL)))
		deliver(series, last, date, series->nr_written || series->options->when_cpu);
	if (series->nr_dropped)
		message("%llu results were dropped", (unsigned long long)series->nr_dropped);

	bool failed = !then__finish(&series->then) || series->nr_dropped;

	series->nr_dropped = 0;
	return series->status = series->status ?: failed;
}
