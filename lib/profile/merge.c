// SPDX-License-Identifier: GPL-2.0-only
#include "profile/merge.h"

#include <sys/param.h>

#include "profile/listing.h"
#include "profile/merge_facts.h"

/* Sets an entry of a map, unless @id is an error. */
static int record(u32 *entry, int id)
{
	*entry = id;
	return id < 0 ? id : 0;
}

static const char *text(const struct merger *m, string_id id)
{
	return profile__text(m->from, id);
}

static int merge_frames(struct merger *m)
{
	const struct profile *from = m->from;
	int err = 0;

	for (u32 i = 1; !err && i < from->images.nr; i++) {
		const struct image *image = &from->images.at[i];

		err = record(&m->images[i],
			     profile__image(m->into, text(m, image->path), text(m, image->build_id),
					    image->kind, image->bias));
	}
	for (u32 i = 1; !err && i < from->functions.nr; i++) {
		const struct function *function = &from->functions.at[i];

		err = record(&m->functions[i],
			     profile__function(m->into, text(m, function->name),
					       m->images[function->image], function->flags));
	}
	for (u32 i = 1; !err && i < from->frames.nr; i++) {
		struct frame frame = from->frames.at[i];

		frame.outer = m->frames[frame.outer];
		frame.function = m->functions[frame.function];
		err = record(&frame.file, profile__string(m->into, text(m, frame.file))) ?:
			      record(&m->frames[i], profile__frame(m->into, frame));
	}
	return err;
}

/*
 * The kernel and JIT code are at another address on each machine. Where they
 * have names, a place that an earlier profile had is used again, or no two
 * machines would share a stack.
 */
static bool moves(const struct profile *profile, const struct location *location)
{
	u32 kind = profile->images.at[location->image].kind;
	function_id function = profile->frames.at[location->frame].function;

	return (kind == IMAGE_KERNEL || kind == IMAGE_JIT) &&
	       !(profile->functions.at[function].flags & FUNCTION_UNNAMED);
}

static struct known_place place_of(const struct profile *profile, const struct location *location,
				   location_id id)
{
	const struct image *image = &profile->images.at[location->image];
	bool is_one_kernel = image->build_id && profile__is_core_kernel(profile, image);

	return (struct known_place){ location->image, location->frame, location->flags,
				     is_one_kernel ? location->offset % KERNEL_ALIGNMENT : 0, id };
}

static int merge_location(struct merger *m, struct location location)
{
	struct known_place key = place_of(m->into, &location, 0);
	int place = table__find(&m->places, &key, offsetof(struct known_place, location));

	if (place == -ENOENT)
		return profile__location(m->into, location);
	return place < 0 ? place : (int)m->places.at[place].location;
}

static int merge_stacks(struct merger *m)
{
	const struct profile *from = m->from;
	int err = 0;

	for (; m->next_location < m->into->locations.nr; m->next_location++) {
		const struct location *known = &m->into->locations.at[m->next_location];

		if (moves(m->into, known) &&
		    array__push(&m->places, place_of(m->into, known, m->next_location)) < 0)
			return -ENOMEM;
	}
	for (u32 i = 1; !err && i < from->locations.nr; i++) {
		struct location location = from->locations.at[i];

		location.image = m->images[location.image];
		location.frame = m->frames[location.frame];
		err = record(&m->locations[i], merge_location(m, location));
	}
	for (u32 i = 1; !err && i < from->stacks.nr; i++) {
		err = record(&m->stacks[i],
			     profile__stack(m->into, m->stacks[from->stacks.at[i].parent],
					    m->locations[from->stacks.at[i].location]));
	}
	return err;
}

static int merge_threads(struct merger *m)
{
	int err = 0;

	for (u32 i = 1; !err && i < m->from->threads.nr; i++) {
		const struct thread *thread = &m->from->threads.at[i];

		err = record(&m->threads[i], profile__thread(m->into, thread->pid, thread->tid,
							     text(m, thread->name)));
	}
	return err;
}

static int merge_labels(struct merger *m, const char *key, const char *value)
{
	int err = key ? record(&m->labels[0], profile__labels(m->into, 0, key, value)) : 0;

	for (u32 i = 1; !err && i < m->from->labels.nr; i++) {
		const struct labels *labels = &m->from->labels.at[i];
		labels_id rest = m->labels[labels->rest];

		if (key && !strcmp(key, text(m, labels->key)))
			m->labels[i] = rest;
		else
			err = record(&m->labels[i],
				     profile__labels(m->into, rest, text(m, labels->key),
						     text(m, labels->value)));
	}
	return err;
}

static int merge_events(struct merger *m, const struct weight_sums *theirs)
{
	int err = 0;

	for (u32 i = 0; !err && i < m->from->events.nr; i++) {
		const struct event *event = &m->from->events.at[i];

		err = record(&m->events[i], profile__event(m->into, text(m, event->name), text(m, event->measure), text(m, event->unit), event->decimals)) ?:
			      weight_sums__add(&m->sums, m->into, m->events[i],
					       theirs->by_event.at[i], event->decimals);
	}
	m->sums.samples += theirs->samples;
	return err;
}

static u64 scaled(const struct merger *m, u64 weight, event_id event)
{
	return weight__rescale(weight, m->from->events.at[event].decimals,
			       m->into->events.at[m->events[event]].decimals);
}

static int merge_totals(struct merger *m)
{
	int err = 0;

	for (u32 i = 0; !err && i < m->from->totals.nr; i++) {
		const struct total *total = &m->from->totals.at[i];
		struct total more = {
			.stack = m->stacks[total->stack],
			.thread = m->threads[total->thread],
			.event = m->events[total->event],
			.labels = m->labels[total->labels],
			.count = total->count,
			.weight = scaled(m, total->weight, total->event),
		};

		err = record(&m->totals[i], profile__add(m->into, more));
	}
	return err;
}

/* The time of the earliest entry; they need not be sorted. */
static u64 earliest(const struct timeline *timeline)
{
	u64 first = UINT64_MAX;

	array__for_each(entry, &timeline->entries)
		first = MIN(first, entry->time);
	return first;
}

/* The time in ->into of the earliest entry of ->from. It may move the entries of ->into. */
static u64 timeline_start(struct merger *m)
{
	struct timeline *timeline = &m->into->timeline;
	u64 ours, theirs;

	if (timeline->entries.nr && timeline->untimed)
		return saturating_add(timeline->entries.at[timeline->entries.nr - 1].time, 1);
	if (!timeline->entries.nr || !profile__number(m->into, FACT_DATE, &ours) ||
	    !profile__number(m->from, FACT_DATE, &theirs))
		return earliest(&m->from->timeline);

	u64 first = earliest(timeline);

	if (theirs >= ours)
		return saturating_add(first, theirs - ours);
	if (ours - theirs <= first)
		return first - (ours - theirs);
	array__for_each(entry, &timeline->entries)
		entry->time = saturating_add(entry->time - first, ours - theirs);
	return 0;
}

static int merge_timeline(struct merger *m)
{
	struct timeline *into = &m->into->timeline;
	const struct timeline *from = &m->from->timeline;

	if (!into->budget || !from->entries.nr)
		return 0;
	/* Folded text has an order but no times. If it is mixed with times, only those are kept. */
	if (into->entries.nr && into->untimed != from->untimed) {
		if (from->untimed)
			return 0;
		timeline__exit(into);
		*into = (struct timeline){ .budget = into->budget };
	}
	into->untimed = from->untimed;
	into->shift = MAX(into->shift, from->shift);

	u64 start = timeline_start(m), first = earliest(from);

	array__for_each(old, &from->entries) {
		struct timeline_entry entry = *old;

		entry.time = saturating_add(start, old->time - first);
		entry.weight = scaled(m, old->weight, m->from->totals.at[old->total].event);
		entry.total = m->totals[old->total];
		if (timeline__add(m->into, entry))
			return -ENOMEM;
	}
	return 0;
}

/* The maps share one allocation, which is returned. */
static u32 *allocate_maps(struct merger *m)
{
	const struct profile *from = m->from;
	const struct {
		u32 **map, nr;
	} maps[] = {
		{ &m->images, from->images.nr }, { &m->functions, from->functions.nr },
		{ &m->frames, from->frames.nr }, { &m->locations, from->locations.nr },
		{ &m->stacks, from->stacks.nr }, { &m->threads, from->threads.nr },
		{ &m->labels, from->labels.nr }, { &m->events, from->events.nr },
		{ &m->totals, from->totals.nr },
	};
	size_t nr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(maps); i++)
		nr += maps[i].nr;

	u32 *all = calloc(nr, sizeof(*all)), *next = all;

	for (size_t i = 0; all && i < ARRAY_SIZE(maps); next += maps[i++].nr)
		*maps[i].map = next;
	return all;
}

int merger__init(struct merger *m, struct profile *into)
{
	*m = (struct merger){ .into = into, .next_location = 1 };
	return weight_sums__init(&m->sums, into);
}

void merger__exit(struct merger *m)
{
	weight_sums__exit(&m->sums);
	table__exit(&m->places);
}

int merger__add(struct merger *m, const struct profile *from, const char *key, const char *value)
{
	struct weight_sums theirs CLEANUP(weight_sums__exit) = {};
	struct profile *into = m->into;

	m->from = from;

	u32 *maps = allocate_maps(m);
	/* Notices need our samples before the events add theirs, and the timeline our date. */
	bool failed = !maps || weight_sums__init(&theirs, from) ||
		      profile__merge_settings(into, from) ||
		      profile__merge_notices(into, from, m->sums.samples, theirs.samples) ||
		      merge_frames(m) || merge_stacks(m) || merge_threads(m) ||
		      merge_labels(m, key, value) || merge_events(m, &theirs) || merge_totals(m) ||
		      merge_timeline(m) || profile__merge_facts(into, from) ||
		      profile__merge_listings(into, from, m->functions, m->frames);

	free(maps);
	return failed ? -ENOMEM : 0;
}

int profile__merge(struct profile *into, const struct profile *from, const char *key,
		   const char *value)
{
	struct merger m CLEANUP(merger__exit);

	return merger__init(&m, into) ?: merger__add(&m, from, key, value);
}
