/* SPDX-License-Identifier: GPL-2.0-only */
/* Who ended a sleep: from a sample of sched:sched_waking to the frames above [asleep]. */
#ifndef FLAME_FOLD_SCHED_WAKERS_H
#define FLAME_FOLD_SCHED_WAKERS_H

#include "fold/evlist.h"

struct waker {
	stack_id stack;
	location_id name; /* of its thread, or [interrupt]; 0 if it is not known */
};

struct kernel_address {
	u64 address;
	u32 role;
};

struct waker_name {
	struct thread thread;
	location_id location;
};

struct wakers {
	struct machine *machine;
	struct stacks *stacks;
	TABLE(struct kernel_address) addresses;
	TABLE(struct waker_name) names;
	location_id interrupt; /* 0 until needed */
};

/* The arguments stay the caller's. wakers__exit() is safe on all zeros. */
void wakers__init(struct wakers *wakers, struct machine *machine, struct stacks *stacks);
void wakers__exit(struct wakers *wakers);

/* For when the profile has been made anew. */
static inline void wakers__forget(struct wakers *wakers)
{
	table__exit(&wakers->names);
	wakers->interrupt = 0;
}

/* @in_step is as for machine__resolve(). Returns 0 or -ENOMEM. */
int wakers__read(struct wakers *wakers, const struct evsel *evsel, const struct sample *sample,
		 bool in_step, struct waker *waker);

/* A location that ends a waker's frames and is no thread. Returns its id or -ENOMEM. */
int wakers__marker(struct profile *profile, const char *name);

/*
 * For a profile that is otherwise complete. In the wakers' stacks it turns the inlined frames
 * round, as the calls are, and marks all frames as a waker's. Ids change. Returns 0 or -ENOMEM.
 */
int wakers__finish(struct profile *profile);

#endif
