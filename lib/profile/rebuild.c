// SPDX-License-Identifier: GPL-2.0-only
#include "profile/rebuild.h"

#include "profile/merge.h"

static int drop_totals(struct profile *profile)
{
	total_id *ids = calloc(profile->totals.nr + 1, sizeof(*ids));
	u32 nr_totals = 0, nr_entries = 0;

	if (!ids)
		return -ENOMEM;
	array__for_each(total, &profile->totals) {
		if (total->stack == STACK_DROPPED)
			continue;
		profile->totals.at[nr_totals++] = *total;
		ids[total - profile->totals.at] = nr_totals;
	}
	array__for_each(entry, &profile->timeline.entries) {
		if (!ids[entry->total])
			continue;
		entry->total = ids[entry->total] - 1;
		profile->timeline.entries.at[nr_entries++] = *entry;
	}
	profile->totals.nr = nr_totals;
	profile->timeline.entries.nr = nr_entries;
	free(ids);
	return 0;
}

/* Whether each row is referred to. */
struct usage {
	bool *stacks, *threads, *locations, *frames, *functions, *images;
};

static void mark_frames(const struct profile *profile, const struct usage *used)
{
	for (u32 i = profile->frames.nr - 1; i; i--) {
		used->frames[profile->frames.at[i].outer] |= used->frames[i];
		used->functions[profile->frames.at[i].function] |= used->frames[i];
	}
}

static void mark_used(struct profile *profile, const struct usage *used)
{
	array__for_each(total, &profile->totals)
		used->stacks[total->stack] = used->threads[total->thread] = true;
	for (u32 i = profile->stacks.nr - 1; i; i--) {
		used->stacks[profile->stacks.at[i].parent] |= used->stacks[i];
		used->locations[profile->stacks.at[i].location] |= used->stacks[i];
	}
	for (u32 i = profile->locations.nr - 1; i; i--) {
		used->frames[profile->locations.at[i].frame] |= used->locations[i];
		used->images[profile->locations.at[i].image] |= used->locations[i];
	}
	mark_frames(profile, used);
	/* A listing stays with its function, and its instructions have frames of their own. */
	array__for_each(listing, &profile->listings) {
		if (!used->functions[listing->function])
			listing->function = 0;
	}
	array__for_each(instruction, &profile->instructions) {
		if (profile->listings.at[instruction->listing].function)
			used->frames[instruction->frame] = true;
	}
	mark_frames(profile, used);
	for (u32 i = profile->functions.nr - 1; i; i--)
		used->images[profile->functions.at[i].image] |= used->functions[i];
}

/* A blank row merges into row 0. */
static void blank_unused(struct array *rows, size_t size, const bool *used)
{
	for (u32 i = 1; i < rows->nr; i++) {
		if (!used[i])
			memset((char *)rows->at + i * size, 0, size);
	}
}

static int drop_stacks(struct profile *profile, const bool *used)
{
	stack_id *ids = calloc(profile->stacks.nr, sizeof(*ids));
	u32 nr = 1;

	if (!ids)
		return -ENOMEM;
	for (u32 i = 1; i < profile->stacks.nr; i++) {
		struct stack stack = { ids[profile->stacks.at[i].parent],
				       profile->stacks.at[i].location };

		ids[i] = stack.parent;
		if (used[i] && stack.location)
			profile->stacks.at[ids[i] = nr++] = stack;
	}
	profile->stacks.nr = nr;
	profile__unhash_stacks(profile);
	array__for_each(total, &profile->totals)
		total->stack = ids[total->stack];
	free(ids);
	return 0;
}

/* A blank thread would be a real one, the idle task, so these are removed. */
static int drop_threads(struct profile *profile, const bool *used)
{
	thread_id *ids = calloc(profile->threads.nr, sizeof(*ids));
	u32 nr = 1;

	if (!ids)
		return -ENOMEM;
	for (u32 i = 1; i < profile->threads.nr; i++) {
		if (used[i])
			profile->threads.at[ids[i] = nr++] = profile->threads.at[i];
	}
	profile->threads.nr = nr;
	table__unhash(&profile->threads);
	array__for_each(total, &profile->totals)
		total->thread = ids[total->thread];
	free(ids);
	return 0;
}

int profile__prune(struct profile *profile)
{
	struct usage used = {
		.stacks = calloc(profile->stacks.nr, sizeof(bool)),
		.threads = calloc(profile->threads.nr, sizeof(bool)),
	};
	const struct {
		bool **used;
		struct array *rows;
		size_t size;
	} tables[] = {
		{ &used.locations, &profile->locations.raw, sizeof(struct location) },
		{ &used.frames, &profile->frames.raw, sizeof(struct frame) },
		{ &used.functions, &profile->functions.raw, sizeof(struct function) },
		{ &used.images, &profile->images.raw, sizeof(struct image) },
	};
	int err = used.stacks && used.threads ? drop_totals(profile) : -ENOMEM;

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		*tables[i].used = calloc(tables[i].rows->nr, sizeof(bool));
		err = *tables[i].used ? err : -ENOMEM;
	}
	if (!err) {
		mark_used(profile, &used);
		err = drop_stacks(profile, used.stacks) ?: drop_threads(profile, used.threads);
	}
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		if (!err)
			blank_unused(tables[i].rows, tables[i].size, *tables[i].used);
		free(*tables[i].used);
	}
	free(used.stacks);
	free(used.threads);
	table__unhash(&profile->totals);
	return err;
}

void profile__swap(struct profile *a, struct profile *b)
{
	struct profile held = *a;

	*a = *b;
	*b = held;
}

int profile__rebuild(struct profile *profile)
{
	struct profile fresh CLEANUP(profile__exit);
	struct timeline *timeline = &profile->timeline;

	if (profile__init(&fresh) || profile__prune(profile))
		return -ENOMEM;
	/* The timeline is already as coarse as it must be. */
	fresh.timeline.budget = UINT32_MAX;
	if (profile__merge(&fresh, profile, NULL, NULL) || timeline__sort(&fresh.timeline))
		return -ENOMEM;
	fresh.timeline.budget = timeline->budget;
	fresh.timeline.pooled = timeline->pooled;
	profile__swap(profile, &fresh);
	return 0;
}
