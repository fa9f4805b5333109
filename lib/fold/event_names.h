/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From perf's name for an event to the profile's. One event on two kinds of core gets
 * one name, and two events that perf calls the same get two.
 */
#ifndef FLAME_FOLD_EVENT_NAMES_H
#define FLAME_FOLD_EVENT_NAMES_H

#include "base/string_pool.h"

struct name_use {
	u32 nr_evsels; /* that perf calls so */
	bool taken; /* by an event of the profile */
	const char *event; /* if it is what a hybrid CPU's events share: their event's name */
};

/* All zeros is an empty set. It owns the names that it returns. */
struct event_names {
	struct string_pool pool;
	ARRAY(struct name_use) uses; /* by name */
};

/*
 * Once for each of perf's events. Sets *@hybrid if other kinds of core may get the same
 * name. NULL when out of memory.
 */
const char *event_names__claim(struct event_names *names, const char *perfs, bool *hybrid);

void event_names__exit(struct event_names *names);

#endif
