/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The side-band records, which perf keeps from a filter: maps, names, forks, exits, switches
 * and losses. They come as one stream, in the order in which perf applies them among the
 * samples. A thread reads them ahead of perf, from its file or through a tap.
 *
 * perf sorts in rounds. At the end of each it delivers, by time, all records up to the latest
 * time of the round before. A record that is later than that for its time, or has none, takes
 * effect where perf then is.
 */
#ifndef FLAME_PERFDATA_SIDEBAND_H
#define FLAME_PERFDATA_SIDEBAND_H

#include <pthread.h>
#include <stdatomic.h>

#include "perfdata/session.h"
#include "perfdata/tap.h"

/* Records that are left out unless asked for. */
#define SIDEBAND_SWITCHES 1
#define SIDEBAND_ALL 2 /* the samples too */

struct sideband_record {
	struct record record; /* owns its bytes; a switch has them only with SIDEBAND_ALL */
	u64 due; /* the time at which perf applies it */
	u64 round; /* in which it was read, if it came late; else 0 */
	u64 sequence; /* in the recording */
	u64 nr_samples; /* that were read since the record before it */
};

typedef ARRAY(struct sideband_record) sideband_records;

/* How far the thread has got. */
struct sideband_progress {
	u64 horizon; /* records that are still to be read are due at this time or later */
	u64 switches_from; /* the horizon when the first switch record was read, or NO_TIME */
	u64 nr_samples;
	struct time_span times; /* of all records */
	bool in_doubt; /* without times: the machine changes between samples */
	int error; /* at the end: -EBADMSG if the recording is damaged */
};

struct sideband {
	struct session *session;
	struct tap *tap;
	u32 flags;
	pthread_t thread;
	bool running;
	atomic_bool cancelled;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct {
		sideband_records records;
		struct sideband_progress progress;
	} published; /* under the lock */

	/* The consumer's. */
	sideband_records pending; /* in order */
	u32 nr_taken; /* of those; they are blank */
	struct sideband_progress progress; /* as of ->pending */
	struct sideband_record current;
	u64 next_due; /* nothing is to be done before this time */
};

/*
 * Starts the thread. @session, and the @tap of a live one, must outlive it; the header of a
 * live one is whole once perf has delivered a sample. Returns 0 or a negative errno.
 */
int sideband__init(struct sideband *sideband, struct session *session, struct tap *tap, u32 flags);

/* Safe on all zeros. */
void sideband__exit(struct sideband *sideband);

/*
 * Points *@record at the next one that is due by @time, valid until the next call. NO_TIME
 * reads to the end. Returns 1, 0 if there is none, or -ENOMEM.
 */
int sideband__next(struct sideband *sideband, u64 time, const struct sideband_record **record);

/* Ends the reading early. What was read can still be had. */
void sideband__cancel(struct sideband *sideband);

/* How many samples a file holds, once it has been read to its end; until then 0. */
u64 sideband__total_samples(struct sideband *sideband);

/* Some of the records that are not yet due, after some blank ones. */
static inline const sideband_records *sideband__pending(const struct sideband *sideband)
{
	return &sideband->pending;
}

/* These two are final once all records have been taken. */
static inline struct time_span sideband__times(const struct sideband *sideband)
{
	return sideband->progress.times;
}

static inline int sideband__error(const struct sideband *sideband)
{
	return sideband->progress.error;
}

/* Whether sideband__next() has anything to do. */
static inline bool sideband__is_due(const struct sideband *sideband, u64 time)
{
	return time >= sideband->next_due;
}

/* Whether the records due by @time, once taken, are all that perf has applied by then. */
static inline bool sideband__keeps_step(const struct sideband *sideband, u64 time)
{
	return time <= sideband->progress.horizon && !sideband->progress.in_doubt;
}

/* Whether perf has read a switch record by the time that it delivers a sample of @time. */
static inline bool sideband__has_switches(const struct sideband *sideband, u64 time)
{
	return sideband->progress.switches_from < time;
}

#endif
