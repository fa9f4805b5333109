/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds weighed samples to the profile, and keeps each event's sums for the notices. */
#ifndef FLAME_FOLD_TALLY_H
#define FLAME_FOLD_TALLY_H

#include "fold/stacks.h"
#include "fold/stats.h"
#include "profile/copier.h"

struct event_tally {
	u64 rank; /* the event's place in the recording */
	const char *sole_name; /* replaces its name in the end, or NULL */
	const struct callchain_param *callchain; /* of its first evsel */
	u64 weight;
	u64 flawed[NR_STACK_FLAWS]; /* weights */
};

typedef ARRAY(struct event_tally) event_tallies; /* by the profile's event id */

/* The samples of a time that has ended. Their stacks, threads and labels are the profile's. */
struct tally_slice {
	u64 end;
	ARRAY(struct total) totals;
	struct timeline timeline;
	event_tallies events;
	struct fold_stats stats;
};

#define TALLY_BATCH 64

struct tally {
	struct profile *profile;
	event_tallies events;
	struct fold_stats stats;
	ARRAY(struct tally_slice) slices; /* oldest first */
	u64 kept_since; /* the end of the last slice that was dropped, or 0 */

	/* Samples wait here, so that their misses in the CPU's cache can overlap. */
	struct total totals[TALLY_BATCH];
	struct timeline_entry entries[TALLY_BATCH];
	u32 nr_waiting;
};

/* One sample, before it is weighed. */
struct placed_sample {
	stack_id stack;
	thread_id thread;
	labels_id labels;
	enum stack_flaw flaw;
	u64 time;
	s32 cpu;
	u32 count;
};

/* @profile stays the caller's. */
void tally__init(struct tally *tally, struct profile *profile);

/* The same for a @profile that is a copy of that of @from, made after tally__flush(). */
int tally__copy(struct tally *tally, struct profile *profile, const struct tally *from);

/* Safe on all zeros. */
void tally__exit(struct tally *tally);

/* The last three members must outlive the tally. */
struct event_spec {
	const char *name, *measure, *unit;
	const char *sole_name; /* of one kind of core: it stands until another kind joins it */
	u64 rank;
	const struct callchain_param *callchain;
};

/* Finds or adds an event of the profile. Returns its id or -ENOMEM. */
int tally__event(struct tally *tally, const struct event_spec *spec);

static inline void tally__count(struct tally *tally, enum counter counter, u64 more)
{
	fold_stats__add(&tally->stats, counter, more);
}

/* These return 0 or -ENOMEM. */
int tally__add(struct tally *tally, const struct placed_sample *sample, event_id event, u64 weight);

/* Adds what is waiting to the profile. */
int tally__flush(struct tally *tally);

/* After a flush: moves the samples into a slice that ends at @time. Keeps the last @nr_kept. */
int tally__cut(struct tally *tally, u64 time, u32 nr_kept);

/* Adds the samples in the slices of @from, which is @tally or what that is a copy of. */
int tally__add_slices(struct tally *tally, const struct tally *from);

/* After a cut: copies what the slices refer to. */
void tally__renumber(struct tally *tally, struct copier *copier);

/* Flushes, and puts the events in the recording's order, which changes their ids. */
int tally__finish(struct tally *tally);

#endif
