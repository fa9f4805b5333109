// SPDX-License-Identifier: GPL-2.0-only
/*
 * Forgets old samples, and all that only they refer to. What is still needed is copied into a
 * fresh profile, and each part of the engine takes its new ids from the copier.
 */
#include "fold/engine.h"

#include "profile/rebuild.h"

/* A file that has been sampled so lately keeps its names and unwind rules. */
#define KEEP_NANOSECONDS (600 * 1000000000ULL)

static void copy_recent_code(const struct engine *engine, struct copier *copier, u64 time)
{
	const struct profile *profile = &engine->profile;

	for (location_id id = 1; id < profile->locations.nr; id++) {
		u64 used = images__last_use(&engine->images, profile->locations.at[id].image);

		if (used && time < used + KEEP_NANOSECONDS)
			copier__location(copier, id);
	}
}

int engine__cut(struct engine *engine, u64 time, u32 nr_kept)
{
	struct profile fresh CLEANUP(profile__exit) = {};
	struct copier copier CLEANUP(copier__exit) = {};

	if (engine__advance(engine, time) || engine__name(engine) ||
	    tally__cut(&engine->tally, time, nr_kept) || profile__init(&fresh))
		return -ENOMEM;
	fresh.timeline.budget = engine->options.timeline;
	engine->was_cut = true;

	/* These copy what they need. */
	copier__init(&copier, &fresh, &engine->profile);
	copy_recent_code(engine, &copier, time);
	tally__renumber(&engine->tally, &copier);
	off_cpu__cut(&engine->off_cpu, time, &copier);
	jit__renumber(&engine->jit, &engine->machine, &copier);
	if (copier.error)
		return copier.error;

	/* These drop what has not been copied. */
	profile__swap(&engine->profile, &fresh);
	machine__forget_threads(&engine->machine);
	labeller__forget(&engine->labeller);
	stacks__forget(&engine->stacks);
	sites__renumber(&engine->sites, &copier);
	return images__renumber(&engine->images, &copier) ?:
		       symbolizer__renumber(engine->symbolizer, &copier);
}
