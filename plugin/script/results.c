// SPDX-License-Identifier: GPL-2.0-only
#include "results.h"

#include <malloc.h>

#include "common/clock.h"
#include "common/handover.h"
#include "common/message.h"
#include "common/request.h"
#include "perfdata/features.h"
#include "perfdata/tick.h"
#include "profile/rebuild.h"

bool results__init(struct results *results, const struct options *options, int stdout_fd)
{
	*results = (struct results){ options, stdout_fd,
				     .is_scheduled = options__are_periodic(options) };
	if (!options->profile_only && !(results->delivery = delivery__new(options, stdout_fd)))
		return false;
	series__init(&results->series, options, results->delivery);
	request__listen(options);
	return true;
}

void results__exit(struct results *results)
{
	delivery__free(results->delivery);
}

static u64 date_of(const struct results *results, u64 time)
{
	return time ? header__date(results->header, time) ?: time + results->date_offset : 0;
}

static int emit(void *state, struct profile *profile, u64 time)
{
	struct results *results = state;

	/* The engine keeps names that only earlier samples had. */
	if (profile__rebuild(profile))
		return -ENOMEM;
	if (!results->delivery)
		return handover__send(results->stdout_fd, profile, date_of(results, time), false);
	series__add(&results->series, profile, date_of(results, time), results->is_live);
	return 0;
}

/*
 * Each cut frees tables. If they were in the heap, malloc would go on splitting them, and never
 * fill the small holes that we leave between perf's records of ended processes. But where
 * samples have copies of stacks, perf would then map and unmap each of those.
 */
static void keep_tables_out_of_the_heap(const struct header *header)
{
	array__for_each(attr, &header->attrs) {
		if (attr->sample_type & PERF_SAMPLE_STACK_USER)
			return;
	}
	mallopt(M_MMAP_THRESHOLD, 16384);
}

void results__follow(struct results *results, struct engine *engine, const struct session *session)
{
	const struct options *options = results->options;
	struct schedule_options schedule = {
		.every = (u64)(options->every * SECOND + 0.5),
		.last = (u64)(options->last * SECOND + 0.5),
		.when_cpu = options->when_cpu,
		.by_period = options->by_period,
		.emit = emit,
		.state = results,
	};

	schedule__init(&results->schedule, &schedule, engine);
	if (results->is_scheduled)
		keep_tables_out_of_the_heap(&session->header);
	results->header = &session->header;
	results->is_live = session__is_live(session);

	/* A file was last written just after its last sample. */
	u64 last = bytes__u64_at(session->header.features[FEATURE_SAMPLE_TIME], sizeof(u64));

	results->date_offset = last && session->modified ? session->modified - last : 0;
}

int results__advance(struct results *results, const struct sample *sample)
{
	if (unlikely(!results->date_offset) && is_real_time(sample->time))
		results->date_offset = clock__now(CLOCK_REALTIME) - sample->time;

	int err = schedule__advance(&results->schedule, sample->time);

	if (!err && (request__take() || (is_tick(sample->misc) && sample->misc & TICK_WRITE_NOW)))
		err = schedule__emit(&results->schedule);
	return err;
}

int results__finish(struct results *results, struct profile *profile)
{
	u64 date = date_of(results, schedule__name_time(&results->schedule));
	int err = 0;

	if (profile && !schedule__wants_rest(&results->schedule)) {
		array__for_each(total, &profile->totals)
			total->stack = STACK_DROPPED;
		profile->notices.nr = 0;
	}
	if (profile && results->is_scheduled)
		err = profile__rebuild(profile);
	if (profile && !err && !results->delivery)
		err = handover__send(results->stdout_fd, profile, date, true);
	if (err)
		message("cannot pass on the profile: %s", strerror(-err));
	return series__finish(&results->series, err || !results->delivery ? NULL : profile, date) ?:
		       err != 0;
}
