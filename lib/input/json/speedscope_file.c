// SPDX-License-Identifier: GPL-2.0-only
#include "input/json/speedscope_file.h"

#include <math.h>

#include "input/json/walk.h"

#define MAX_DECIMALS 6

static const struct unit {
	const char *name, *event, *ours;
	double scale;
} units[] = {
	{ "nanoseconds", "time", UNIT_NANOSECONDS, 1 },
	{ "microseconds", "time", UNIT_NANOSECONDS, 1e3 },
	{ "milliseconds", "time", UNIT_NANOSECONDS, 1e6 },
	{ "seconds", "time", UNIT_NANOSECONDS, 1e9 },
	{ "bytes", "bytes", "bytes", 1 },
	/* Any other is a count, like those of folded text. */
	{ NULL, "", "samples", 1 },
};

struct adder {
	struct speedscope_file *file;
	struct lines *lines;
	struct profile *profile;
	int decimals; /* of counts */
	bool has_times;
};

int speedscope_file__init(struct speedscope_file *file)
{
	*file = (struct speedscope_file){};
	return profile__init(&file->paths);
}

void speedscope_file__exit(struct speedscope_file *file)
{
	array__exit(&file->locations);
	profile__exit(&file->paths);
	array__exit(&file->lanes);
	array__exit(&file->samples);
	array__exit(&file->weights);
}

static const struct unit *unit_of(const struct profile *profile, const struct speedscope_lane *lane)
{
	const struct unit *unit = units;

	while (unit->name && strcmp(unit->name, profile__text(profile, lane->unit)) != 0)
		unit++;
	return unit;
}

static bool is_time(const struct unit *unit)
{
	return !strcmp(unit->ours, UNIT_NANOSECONDS);
}

/* Afterwards the location of each path is the id of its stack in the profile. */
static int add_stacks(struct adder *adder)
{
	struct speedscope_file *file = adder->file;
	struct stack *paths = file->paths.stacks.at;

	profile__unhash_stacks(&file->paths);
	for (stack_id id = 1; id < file->paths.stacks.nr; id++) {
		if (paths[id].location > file->locations.nr)
			return json__damaged(adder->lines, "it refers to a frame that it lacks");

		int stack = profile__stack(adder->profile, paths[paths[id].parent].location,
					   file->locations.at[paths[id].location - 1]);

		if (stack < 0)
			return stack;
		paths[id].location = stack;
	}
	return 0;
}

/* We name a lane "app (100/101)". Another tool's only lane is the whole profile, not a thread. */
static int add_thread(struct adder *adder, const struct speedscope_lane *lane)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct span whole = span__of(profile__text(adder->profile, lane->name)), name = whole;
	struct span ids = span__take_last(&name);
	u64 pid, tid;

	if (span__take_prefix(&ids, "(") && span__ends_with(ids, ")") &&
	    span__to_number(span__take_until(&ids, '/'), &pid) && !span__is_empty(ids) &&
	    span__to_number((struct span){ ids.start, ids.end - 1 }, &tid) &&
	    (pid | tid) <= INT32_MAX)
		return span__copy(name, &text) ?
			       profile__thread(adder->profile, pid ? (s32)pid : -1, (s32)tid,
					       text.data) :
			       -ENOMEM;
	if (adder->file->lanes.nr == 1)
		return 0;
	return profile__thread(adder->profile, -1, (s32)(lane - adder->file->lanes.at) + 1,
			       whole.start);
}

static u64 to_whole(double value)
{
	return value >= 0x1p64 ? UINT64_MAX : value > 0 ? (u64)round(value) : 0;
}

static int add_lane(struct adder *adder, const struct speedscope_lane *lane, u32 from)
{
	const struct speedscope_file *file = adder->file;
	struct profile *profile = adder->profile;
	const struct unit *unit = unit_of(profile, lane);
	int decimals = unit->name ? 0 : adder->decimals;
	int event = profile__event(profile, unit->event, MEASURE_PERIOD, unit->ours, decimals);
	int thread = add_thread(adder, lane), err = event < 0 || thread < 0 ? -ENOMEM : 0;
	double scale = unit->scale * pow(10, decimals);
	u64 time = to_whole((lane->is_evented ? lane->first_event : lane->start) * scale);

	for (u32 i = from; !err && i < lane->end; i++) {
		stack_id stack = file->paths.stacks.at[file->samples.at[i]].location;
		u64 weight = to_whole(file->weights.at[i] * scale);
		u64 count = unit->name ? 1 : to_whole(file->weights.at[i]), start = time;

		time = saturating_add(time, weight);
		if (!stack && lane->is_evented)
			continue;

		int total = profile__add(profile,
					 (struct total){ stack, thread, event, 0, count, weight });
		struct timeline_entry entry = { adder->has_times ? start : i, weight, total,
						count < UINT32_MAX ? count : UINT32_MAX, -1 };

		if (total < 0)
			return total;
		if (is_time(unit) || profile->timeline.untimed)
			err = timeline__add(profile, entry);
	}
	return err;
}

int speedscope_file__add_to(struct speedscope_file *file, struct lines *lines,
			    struct profile *profile)
{
	struct adder adder = { .file = file, .lines = lines, .profile = profile };
	int err = add_stacks(&adder);

	array__for_each(lane, &file->lanes) {
		const struct unit *unit = unit_of(profile, lane);

		adder.has_times |= is_time(unit);
		if (!unit->name && lane->decimals > adder.decimals)
			adder.decimals =
				lane->decimals < MAX_DECIMALS ? lane->decimals : MAX_DECIMALS;
	}
	/* As for folded text, an order without times is kept whole, or not at all. */
	if (!adder.has_times && lines->input->keep_order) {
		profile->timeline.untimed = true;
		profile->timeline.budget = INT32_MAX;
	}
	for (u32 i = 0; !err && i < file->lanes.nr; i++)
		err = add_lane(&adder, &file->lanes.at[i], i ? file->lanes.at[i - 1].end : 0);
	return err ?: lines__check_sums(lines, profile);
}
