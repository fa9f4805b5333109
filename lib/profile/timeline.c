// SPDX-License-Identifier: GPL-2.0-only
#include "profile/timeline.h"

#include "profile/profile.h"

#define FINEST_SHIFT 10
#define COARSEST_SHIFT 63

static inline struct track *find_track(struct profile *profile, total_id id)
{
	struct timeline *timeline = &profile->timeline;
	const struct total *total = &profile->totals.at[id];
	u32 thread = timeline->pooled ? 0 : total->thread;

	if (timeline->last_track < timeline->tracks.nr) {
		struct track *last = &timeline->tracks.at[timeline->last_track];

		if (last->thread == thread && last->event == total->event &&
		    last->labels == total->labels)
			return last;
	}

	struct track key = { thread, total->event, total->labels, 0 };
	int track = table__intern(&timeline->tracks, &key, offsetof(struct track, open));

	if (track < 0)
		return NULL;
	timeline->last_track = track;
	return &timeline->tracks.at[track];
}

/* Seeded, so that the same input gives the same timeline. */
static double draw(struct timeline *timeline)
{
	timeline->random = timeline->random * 6364136223846793005ULL + 1442695040888963407ULL;
	return (double)(s64)(timeline->random >> 11) * 0x1p-53;
}

/* Adds @entry to its track's entry for that slice, or appends it. There must be room. */
static inline int place(struct profile *profile, struct timeline_entry entry)
{
	struct timeline *timeline = &profile->timeline;
	struct track *track = find_track(profile, entry.total);

	if (!track)
		return -ENOMEM;

	struct timeline_entry *open = track->open ? &timeline->entries.at[track->open - 1] : NULL;

	if (!open || (open->time ^ entry.time) >> timeline->shift ||
	    open->count > UINT32_MAX - entry.count) {
		timeline->entries.at[timeline->entries.nr++] = entry;
		track->open = timeline->entries.nr;
		return 0;
	}
	open->count += entry.count;
	open->weight = saturating_add(open->weight, entry.weight);
	if (draw(timeline) * (double)open->weight < (double)entry.weight) {
		open->total = entry.total;
		open->cpu = entry.cpu;
	}
	return 0;
}

/* The least shift that would merge a quarter of the entries; above COARSEST_SHIFT if none. */
static int next_shift(struct profile *profile)
{
	struct timeline *timeline = &profile->timeline;
	u32 merged_at[65] = {}, merged = 0;

	table__exit(&timeline->tracks);
	for (u32 i = 0; i < timeline->entries.nr; i++) {
		const struct timeline_entry *entry = &timeline->entries.at[i];
		struct track *track = find_track(profile, entry->total);

		if (!track)
			return -ENOMEM;
		if (track->open) {
			u64 differing = timeline->entries.at[track->open - 1].time ^ entry->time;

			merged_at[64 - __builtin_clzll(differing | 1)]++;
		}
		track->open = i + 1;
	}

	u32 shift = 0;

	for (; shift <= COARSEST_SHIFT; shift++) {
		merged += merged_at[shift];
		if (shift >= FINEST_SHIFT && shift >= timeline->shift &&
		    merged > timeline->entries.nr / 4)
			break;
	}
	return (int)shift;
}

static int coarsen(struct profile *profile)
{
	struct timeline *timeline = &profile->timeline;
	int shift = next_shift(profile);

	/* With too many tracks, each would be left with no time to speak of. */
	if (!timeline->pooled &&
	    (shift > COARSEST_SHIFT || timeline->tracks.nr > timeline->budget / 8)) {
		timeline->pooled = true;
		shift = next_shift(profile);
	}
	if (shift < 0)
		return shift;
	timeline->shift = shift > COARSEST_SHIFT ? COARSEST_SHIFT : shift;
	table__exit(&timeline->tracks);

	u32 nr = timeline->entries.nr;

	timeline->entries.nr = 0;
	for (u32 i = 0; i < nr; i++) {
		if (place(profile, timeline->entries.at[i]))
			return -ENOMEM;
	}
	/* A budget too small for one entry per event and label set is raised to that. */
	if (shift > COARSEST_SHIFT)
		timeline->budget = timeline->entries.nr * 2;
	return 0;
}

int timeline__add(struct profile *profile, struct timeline_entry entry)
{
	struct timeline *timeline = &profile->timeline;

	if (!timeline->budget)
		return 0;
	if (array__reserve(&timeline->entries, 1))
		return -ENOMEM;
	if (!timeline->shift)
		timeline->entries.at[timeline->entries.nr++] = entry;
	else if (place(profile, entry))
		return -ENOMEM;
	return timeline->entries.nr > timeline->budget ? coarsen(profile) : 0;
}

struct sort_key {
	u64 time;
	u32 position;
};

static int compare_keys(const void *left, const void *right)
{
	const struct sort_key *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return a->position < b->position ? -1 : 1;
}

int timeline__sort(struct timeline *timeline)
{
	struct timeline_entry *entries = timeline->entries.at;
	u32 nr = timeline->entries.nr, in_order = 1;

	table__exit(&timeline->tracks);
	while (in_order < nr && entries[in_order - 1].time <= entries[in_order].time)
		in_order++;
	if (in_order >= nr)
		return 0;

	struct sort_key *keys = calloc(nr, sizeof(*keys));
	struct timeline_entry *sorted = calloc(nr, sizeof(*sorted));

	if (!keys || !sorted) {
		free(keys);
		free(sorted);
		return -ENOMEM;
	}
	for (u32 i = 0; i < nr; i++)
		keys[i] = (struct sort_key){ entries[i].time, i };
	qsort(keys, nr, sizeof(*keys), compare_keys);
	for (u32 i = 0; i < nr; i++)
		sorted[i] = entries[keys[i].position];
	free(keys);
	free(entries);
	timeline->entries.at = sorted;
	timeline->entries.cap = nr;
	return 0;
}

void timeline__exit(struct timeline *timeline)
{
	array__exit(&timeline->entries);
	table__exit(&timeline->tracks);
}
