/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds weighed samples to the profile, and keeps each event's sums for the notices. */
#ifndef FLAME_SCRIPT_TALLY_H
#define FLAME_SCRIPT_TALLY_H

#include "stacks.h"

struct event_tally {
	u64 rank; /* the event's place in the recording */
	string_id sole_name; /* replaces its name, unless that has come to stand for several */
	const struct stack_recipe *recipe; /* of its first source */
	u64 weight;
	u64 flawed[NR_STACK_FLAWS]; /* weights */
};

#define TALLY_BATCH 64

/* Set ->profile and leave the rest zero. */
struct tally {
	struct profile *profile;
	ARRAY(struct event_tally) events; /* by the profile's event id */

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
};

/* Finds or adds an event of the profile. Returns its id or -ENOMEM. */
int tally__event(struct tally *tally, const char *name, const char *measure, const char *unit,
		 u64 rank, const struct stack_recipe *recipe);

/* Both return 0 or -ENOMEM. */
int tally__add(struct tally *tally, const struct placed_sample *sample, event_id event, u64 weight);

/* Adds what is waiting. Puts the events in the recording's order, which changes their ids. */
int tally__finish(struct tally *tally);

void tally__exit(struct tally *tally);

#endif
