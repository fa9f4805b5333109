// SPDX-License-Identifier: GPL-2.0-only
#include "profile/merge.h"

#include <sys/param.h>

#include "profile/merge_facts.h"

/* A location of ->into by what it is, for code that is loaded at another address each time. */
struct place {
	image_id image;
	frame_id frame;
	u32 flags;
	location_id location; /* not in the key */
};

/* Each map gives the id in ->into of a row of ->from. */
struct merger {
	struct profile *into;
	const struct profile *from;
	u32 *images, *functions, *frames, *locations, *stacks, *threads, *labels, *events, *totals;
	TABLE(struct place) places;
};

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

static int merge_location(struct merger *m, struct location location)
{
	struct place key = { location.image, location.frame, location.flags, 0 };
	int place = table__find(&m->places, &key, offsetof(struct place, location));

	if (place == -ENOENT)
		return profile__location(m->into, location);
	return place < 0 ? place : (int)m->places.at[place].location;
}

static int merge_stacks(struct merger *m)
{
	const struct profile *from = m->from;
	int err = 0;

	for (u32 i = 1; i < m->into->locations.nr; i++) {
		const struct location *known = &m->into->locations.at[i];
		struct place place = { known->image, known->frame, known->flags, i };

		if (moves(m->into, known) && array__push(&m->places, place) < 0)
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

static u64 add_decimals(u64 weight, u32 decimals)
{
	for (; decimals; decimals--)
		weight = weight > UINT64_MAX / 10 ? UINT64_MAX : weight * 10;
	return weight;
}

static void raise_decimals(struct profile *profile, event_id event, u32 decimals)
{
	u32 more = decimals - profile->events.at[event].decimals;

	array__for_each(total, &profile->totals) {
		if (total->event == event)
			total->weight = add_decimals(total->weight, more);
	}
	array__for_each(entry, &profile->timeline.entries) {
		if (profile->totals.at[entry->total].event == event)
			entry->weight = add_decimals(entry->weight, more);
	}
	profile->events.at[event].decimals = decimals;
}

static int merge_event(struct merger *m, const struct event *event)
{
	struct profile *into = m->into;
	int id = profile__event(into, text(m, event->name), text(m, event->measure),
				text(m, event->unit), event->decimals);

	if (id >= 0 && event->decimals > into->events.at[id].decimals)
		raise_decimals(into, id, event->decimals);
	return id;
}

static u64 scaled(const struct merger *m, u64 weight, event_id event)
{
	return add_decimals(weight, m->into->events.at[m->events[event]].decimals -
					    m->from->events.at[event].decimals);
}

static int merge_totals(struct merger *m)
{
	int err = 0;

	for (u32 i = 0; !err && i < m->from->events.nr; i++)
		err = record(&m->events[i], merge_event(m, &m->from->events.at[i]));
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

/* Of entries in any order. */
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
	u64 first = earliest(timeline), last = 0, ours, theirs;

	array__for_each(entry, &timeline->entries)
		last = MAX(last, entry->time);
	if (timeline->entries.nr && timeline->untimed)
		return saturating_add(last, 1);
	if (!timeline->entries.nr || !profile__number(m->into, FACT_DATE, &ours) ||
	    !profile__number(m->from, FACT_DATE, &theirs))
		return earliest(&m->from->timeline);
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
	/* An order of lines cannot be laid beside times, and gives way to them. */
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

/* Returns the one allocation that holds them all. */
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

int profile__merge(struct profile *into, const struct profile *from, const char *key,
		   const char *value)
{
	struct merger m = { .into = into, .from = from };
	u32 *maps = allocate_maps(&m);
	/* Notices go by the samples so far, and the timeline by the date so far. */
	bool failed = !maps || profile__merge_settings(into, from) ||
		      profile__merge_notices(into, from) || merge_frames(&m) || merge_stacks(&m) ||
		      merge_threads(&m) || merge_labels(&m, key, value) || merge_totals(&m) ||
		      merge_timeline(&m) || profile__merge_facts(into, from);

	free(maps);
	table__exit(&m.places);
	return failed ? -ENOMEM : 0;
}
