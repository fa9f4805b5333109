// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/sideband.h"

#include <sys/param.h>

#include "base/worker.h"
#include "perfdata/tick.h"

/* With so many records that have not been taken, the reading of a file waits for perf. */
#define MAX_AHEAD 65536

/* The thread's own. */
struct pass {
	struct sideband *sideband;
	struct header *header;
	struct sideband_progress progress;
	sideband_records found; /* not yet published, for two rounds at most */
	u64 round_end, latest; /* the latest times of the last round, and of all */
	u64 nr_rounds, nr_records, nr_samples_queued;
	bool header_is_whole, changed_after_sample;
};

static int compare_records(const void *left, const void *right)
{
	const struct sideband_record *a = left, *b = right;

	return order(a->due, b->due)			     ?:
		       order(a->round, b->round)	     ?:
		       order(a->record.time, b->record.time) ?:
							       order(a->sequence, b->sequence);
}

static void free_record(struct sideband_record *queued)
{
	free((char *)queued->record.bytes.at);
	queued->record.bytes.at = NULL;
}

static void free_records(sideband_records *records)
{
	array__for_each(queued, records)
		free_record(queued);
	array__exit(records);
}

static void drop_first(sideband_records *records, u32 nr)
{
	records->nr -= nr;
	if (nr)
		memmove(records->at, records->at + nr, records->nr * sizeof(*records->at));
}

static int queue(struct pass *pass, const struct record *record)
{
	size_t size = bytes__left(&record->bytes);
	bool late = record->time <= pass->progress.horizon;
	struct sideband_record queued = {
		.record = *record,
		.due = late ? pass->progress.horizon : record->time,
		.round = late ? pass->nr_rounds : 0,
		.sequence = pass->nr_records++,
		.nr_samples = pass->progress.nr_samples - pass->nr_samples_queued,
	};
	/* Switches come by the million, and all that they say is parsed already. */
	bool is_parsed = record__is_switch(record) && !(pass->sideband->flags & SIDEBAND_ALL);
	char *copy = is_parsed ? NULL : malloc(size + 1);

	queued.record.bytes.at = copy ? memcpy(copy, record->bytes.at, size) : NULL;
	queued.record.bytes.end = copy ? copy + size : NULL;
	if ((!copy && !is_parsed) || array__push(&pass->found, queued) < 0) {
		free(copy);
		return -ENOMEM;
	}
	pass->nr_samples_queued = pass->progress.nr_samples;
	return 0;
}

/* What is read later is due later, so the records up to the horizon are in their final order. */
static int publish(struct pass *pass)
{
	struct sideband *sideband = pass->sideband;
	sideband_records *records = &sideband->published.records;
	sideband_records *found = &pass->found, due = { .at = found->at };

	array__sort(found, compare_records);
	while (due.nr < found->nr && found->at[due.nr].due <= pass->progress.horizon)
		due.nr++;
	pthread_mutex_lock(&sideband->lock);

	int err = array__append(records, &due);

	if (err)
		pass->progress.error = err;
	else
		drop_first(found, due.nr);
	sideband->published.progress = pass->progress;
	pthread_cond_broadcast(&sideband->changed);
	/* A tap must go on: perf takes no record until it has been fed. */
	while (!sideband->tap && records->nr > MAX_AHEAD && !sideband->cancelled &&
	       pass->progress.horizon != NO_TIME)
		pthread_cond_wait(&sideband->changed, &sideband->lock);
	pthread_mutex_unlock(&sideband->lock);
	return err;
}

/* Its record stands in the stream for the samples that were read in it. */
static int end_round(struct pass *pass, const struct record *record)
{
	const struct sideband *sideband = pass->sideband;

	/* perf sorts the files of a directory together, and without rounds. */
	if (sideband->session->extents.nr > 1)
		return 0;
	pass->nr_rounds++;
	pass->progress.horizon = pass->round_end;
	pass->round_end = pass->latest;
	if (pass->progress.nr_samples != pass->nr_samples_queued && queue(pass, record))
		return -ENOMEM;
	/* Without times, only the end of a file tells whether its samples can be placed. */
	return pass->header->timed || sideband->tap ? publish(pass) : 0;
}

static bool is_wanted(const struct pass *pass, const struct record *record)
{
	u32 flags = pass->sideband->flags;

	switch (record->type) {
	case PERF_RECORD_LOST:
	case PERF_RECORD_LOST_SAMPLES:
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
	case PERF_RECORD_HEADER_BUILD_ID:
		return true;
	default:
		return flags & SIDEBAND_ALL || record__changes_machine(record) ||
		       (flags & SIDEBAND_SWITCHES && record__is_switch(record));
	}
}

static int visit(struct pass *pass, struct record *record)
{
	struct sideband_progress *progress = &pass->progress;
	bool live = pass->sideband->tap;

	/* From the first sample on, or a trace that holds some, perf's thread reads the header. */
	pass->header_is_whole |=
		record->type == PERF_RECORD_SAMPLE || record->type == PERF_RECORD_AUXTRACE;
	if (unlikely(!pass->header_is_whole) && header__process_record(pass->header, record))
		return -ENOMEM;
	header__parse_id(pass->header, record);
	time_span__add(&progress->times, record->time);
	if (record->time > pass->latest)
		pass->latest = record->time;
	if (record->type == PERF_RECORD_SAMPLE) {
		if (unlikely(is_tick(record->misc)))
			return 0;
		progress->nr_samples++;
		progress->in_doubt |= pass->changed_after_sample;
		return pass->sideband->flags & SIDEBAND_ALL ? queue(pass, record) : 0;
	}
	if (record->type == PERF_RECORD_FINISHED_ROUND)
		return end_round(pass, record);
	if (record__is_switch(record) && progress->switches_from == NO_TIME)
		progress->switches_from = progress->horizon;
	/* Without times, we can follow a machine only if it is done changing before the samples. */
	if (!pass->header->timed && record__changes_machine(record)) {
		pass->changed_after_sample |= progress->nr_samples;
		progress->in_doubt |= live || (record->time && !progress->nr_samples);
		if (progress->nr_samples && !(pass->sideband->flags & SIDEBAND_ALL))
			return 0;
	}
	return is_wanted(pass, record) ? queue(pass, record) : 0;
}

static int read_all(struct pass *pass)
{
	struct sideband *sideband = pass->sideband;
	struct record_reader reader CLEANUP(record_reader__exit);
	struct tap *tap = sideband->tap;
	int err = 0;

	session__init_reader(sideband->session, &reader);
	while (!err) {
		struct record record;
		int status = record_reader__next(&reader, &record);

		if (atomic_load_explicit(&sideband->cancelled, memory_order_relaxed))
			return -ECANCELED;
		if (status == -EAGAIN)
			err = tap__wait(tap) ?: record_reader__fill(&reader);
		else if (status <= 0)
			return status;
		else
			err = visit(pass, &record) ?:
				      tap	   ? tap__pass_on(tap, pass->header, &record) :
						     0;
	}
	return err;
}

static void *run(void *argument)
{
	struct sideband *sideband = argument;
	struct pass pass = {
		.sideband = sideband,
		.header = &sideband->session->header,
		.header_is_whole = !sideband->tap,
		.progress = { .switches_from = NO_TIME,
			      .in_doubt = !session__has_records(sideband->session) },
	};
	static const char nothing[1];
	struct record end = { PERF_RECORD_FINISHED_ROUND, .bytes = { nothing, nothing } };

	pass.progress.error = read_all(&pass);
	end.time = pass.latest;
	if (queue(&pass, &end))
		pass.progress.error = -ENOMEM;
	pass.progress.horizon = NO_TIME;
	publish(&pass);
	free_records(&pass.found);
	if (sideband->tap)
		tap__finish(sideband->tap);
	return NULL;
}

int sideband__init(struct sideband *sideband, struct session *session, struct tap *tap, u32 flags)
{
	*sideband = (struct sideband){
		.session = session,
		.tap = tap,
		.flags = flags,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.changed = PTHREAD_COND_INITIALIZER,
		.published.progress.switches_from = NO_TIME,
		.progress.switches_from = NO_TIME,
	};

	int err = worker__start(&sideband->thread, run, sideband);

	sideband->running = !err;
	return err;
}

/* Moves what was published to ->pending. With @wait, there must first be something new. */
static int collect(struct sideband *sideband, bool wait)
{
	sideband_records *records = &sideband->published.records;
	const struct sideband_progress *progress = &sideband->published.progress;
	sideband_records *pending = &sideband->pending;

	if (sideband->nr_taken > pending->nr / 2) {
		drop_first(pending, sideband->nr_taken);
		sideband->nr_taken = 0;
	}
	pthread_mutex_lock(&sideband->lock);
	while (wait && !records->nr && progress->horizon == sideband->progress.horizon)
		pthread_cond_wait(&sideband->changed, &sideband->lock);

	int err = array__append(pending, records);

	if (!err)
		records->nr = 0;
	sideband->progress = *progress;
	pthread_cond_broadcast(&sideband->changed);
	pthread_mutex_unlock(&sideband->lock);
	return err || sideband->progress.error == -ENOMEM ? -ENOMEM : 0;
}

/* When the next pending record is due; NO_TIME if there is none. */
static u64 first_due(const struct sideband *sideband)
{
	return sideband->nr_taken < sideband->pending.nr ?
		       sideband->pending.at[sideband->nr_taken].due :
		       NO_TIME;
}

int sideband__next(struct sideband *sideband, u64 time, const struct sideband_record **record)
{
	sideband_records *pending = &sideband->pending;
	const u64 *horizon = &sideband->progress.horizon;
	/* A tap has published all that perf has read, and reads on only when perf does. */
	bool wait = !sideband->tap || time == NO_TIME;

	free_record(&sideband->current);
	/* Records that are due before the horizon go first, so that few are held. */
	while (time >= *horizon && *horizon != NO_TIME && first_due(sideband) >= *horizon) {
		if (collect(sideband, wait))
			return -ENOMEM;
		if (!wait)
			break;
	}
	if (sideband->nr_taken == pending->nr || first_due(sideband) > time) {
		sideband->next_due = MIN(first_due(sideband), *horizon);
		return 0;
	}
	sideband->current = pending->at[sideband->nr_taken];
	pending->at[sideband->nr_taken++].record = (struct record){};
	*record = &sideband->current;
	return 1;
}

u64 sideband__total_samples(struct sideband *sideband)
{
	const struct sideband_progress *progress = &sideband->published.progress;

	pthread_mutex_lock(&sideband->lock);

	u64 total = progress->horizon == NO_TIME ? progress->nr_samples : 0;

	pthread_mutex_unlock(&sideband->lock);
	return total;
}

void sideband__cancel(struct sideband *sideband)
{
	if (!sideband->running)
		return;
	pthread_mutex_lock(&sideband->lock);
	sideband->cancelled = true;
	pthread_cond_broadcast(&sideband->changed);
	pthread_mutex_unlock(&sideband->lock);
	if (sideband->tap)
		tap__cancel(sideband->tap);
	pthread_join(sideband->thread, NULL);
	sideband->running = false;
}

void sideband__exit(struct sideband *sideband)
{
	sideband__cancel(sideband);
	free_records(&sideband->published.records);
	free_records(&sideband->pending);
	free_record(&sideband->current);
}
