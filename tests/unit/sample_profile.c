// SPDX-License-Identifier: GPL-2.0-only
#include "sample_profile.h"

#include "test.h"

/* Of any length, often at a boundary, and often as before, so that there are runs. */
static u64 any_number(u64 *seed, u64 before)
{
	static const u64 edges[] = { 0,		1,	    127,	128,
				     INT32_MAX, UINT32_MAX, 1ULL << 53, UINT64_MAX - 1,
				     UINT64_MAX };
	u64 high = test__random(seed, UINT32_MAX);
	u64 bits = high << 32 | test__random(seed, UINT32_MAX);

	switch (test__random(seed, 4)) {
	case 0:
		return edges[test__random(seed, ARRAY_SIZE(edges))];
	case 1:
		return bits >> test__random(seed, 64);
	default:
		return before;
	}
}

static const char *any_text(struct profile *p, u64 *seed)
{
	return profile__text(p, test__random(seed, p->strings.nr));
}

static void fill_code(struct profile *p, u64 *seed, u32 size)
{
	u64 number = 0;

	for (u32 i = 0; i <= size / 8; i++) {
		const char *path = any_text(p, seed);

		number = any_number(seed, number);
		profile__image(p, path, any_text(p, seed), i % NR_IMAGE_KINDS, number);
	}
	for (u32 i = 0; i <= size / 2; i++) {
		const char *name = any_text(p, seed);

		profile__function(p, name, test__random(seed, p->images.nr), i % 5 == 0);
	}
	for (u32 i = 0; i <= size; i++) {
		struct frame frame = { .outer = i % 3 ? 0 : test__random(seed, p->frames.nr) };

		frame.function = 1 + test__random(seed, p->functions.nr - 1);
		frame.file = test__random(seed, p->strings.nr);
		frame.line = number = any_number(seed, number);
		frame.inlined = frame.outer || i % 7 == 0;
		profile__frame(p, frame);
	}
	for (u32 i = 0; i <= size; i++) {
		struct location location = { .offset = number = any_number(seed, number) };

		location.image = test__random(seed, p->images.nr);
		location.frame = 1 + test__random(seed, p->frames.nr - 1);
		location.flags = i % 2;
		profile__location(p, location);
	}
	for (u32 i = 0; i < size; i++) {
		stack_id parent = i % 4 ? p->stacks.nr - 1 : test__random(seed, p->stacks.nr);

		profile__stack(p, parent, 1 + test__random(seed, p->locations.nr - 1));
	}
}

static void fill_samples(struct profile *p, u64 *seed, u32 size)
{
	u64 period = test__random(seed, 2) * 250000ULL, count = 1, weight = 0;
	u64 time = any_number(seed, 1000), step = 0;

	p->timeline.budget = test__random(seed, 4) ? UINT32_MAX : 0;
	for (u32 i = 0; i < size; i++) {
		struct total total = { .stack = test__random(seed, p->stacks.nr) };

		total.thread = test__random(seed, p->threads.nr);
		total.event = test__random(seed, p->events.nr);
		total.labels = test__random(seed, p->labels.nr);
		total.count = count = period ? 1 + test__random(seed, 3) : any_number(seed, count);
		total.weight = weight = period ? count * period : any_number(seed, weight);
		step = any_number(seed, step) % 5000000000;
		time = saturating_add(time, step);
		timeline__add(p, (struct timeline_entry){ time, weight, profile__add(p, total),
							  count, (s32)test__random(seed, 5) - 1 });
	}
	p->timeline.shift = test__random(seed, 2) * 63;
	p->timeline.untimed = test__random(seed, 2);
}

void sample_profile__fill(struct profile *p, u64 seed, u32 size)
{
	profile__init(p);
	profile__string(p, "\xef\xbb\xbf</metadata>]]>&\"\n");
	for (u32 i = 0; i < size; i++) {
		char text[24] = {};

		for (u32 length = test__random(&seed, sizeof(text)); length--;)
			text[length] = (char)(1 + test__random(&seed, i % 2 ? 255 : 127));
		profile__string(p, text);
	}
	fill_code(p, &seed, size);
	for (u32 i = 0; i < size / 4 && i < 40; i++) {
		const char *key = any_text(p, &seed), *value = any_text(p, &seed);
		u64 number = any_number(&seed, i);

		profile__thread(p, (s32)number, (s32)i - 1, key);
		profile__labels(p, test__random(&seed, p->labels.nr), key, value);
		profile__set(p, i % 2 ? &p->facts : &p->settings, key, value);
		profile__notice(p, key, number, any_number(&seed, 0), value, "Remedy.");
	}
	profile__event(p, "cpu-clock", MEASURE_PERIOD, UNIT_NANOSECONDS, 0);
	profile__event(p, "", MEASURE_PERIOD, "samples", test__random(&seed, 10));
	fill_samples(p, &seed, size);
}

#define SAME_ROWS(table, type, last)                          \
	same_rows(&a->table.raw, &b->table.raw, sizeof(type), \
		  offsetof(type, last) + sizeof(a->table.at->last))

static bool same_rows(const struct array *a, const struct array *b, size_t stride, size_t size)
{
	for (u32 i = 0; a->nr == b->nr && i < a->nr; i++) {
		if (memcmp(a->at + i * stride, b->at + i * stride, size) != 0)
			return false;
	}
	return a->nr == b->nr;
}

bool sample_profile__equal(const struct profile *a, const struct profile *b)
{
	bool same = a->strings.nr == b->strings.nr && SAME_ROWS(images, struct image, kind) &&
		    SAME_ROWS(functions, struct function, flags) &&
		    SAME_ROWS(frames, struct frame, inlined) &&
		    SAME_ROWS(locations, struct location, flags) &&
		    SAME_ROWS(stacks, struct stack, location) &&
		    SAME_ROWS(threads, struct thread, name) &&
		    SAME_ROWS(labels, struct labels, value) &&
		    SAME_ROWS(events, struct event, decimals) &&
		    SAME_ROWS(totals, struct total, weight) &&
		    SAME_ROWS(timeline.entries, struct timeline_entry, cpu) &&
		    SAME_ROWS(facts, struct pair, value) &&
		    SAME_ROWS(settings, struct pair, value) &&
		    SAME_ROWS(notices, struct notice, remedy) &&
		    a->timeline.shift == b->timeline.shift &&
		    a->timeline.untimed == b->timeline.untimed;

	for (u32 i = 0; same && i < a->strings.nr; i++)
		same = !strcmp(profile__text(a, i), profile__text(b, i));
	for (u32 i = 0; same && i < a->images.nr; i++)
		same = a->images.at[i].bias == b->images.at[i].bias;
	for (u32 i = 0; same && i < a->notices.nr; i++)
		same = a->notices.at[i].part == b->notices.at[i].part &&
		       a->notices.at[i].whole == b->notices.at[i].whole;
	return same;
}
