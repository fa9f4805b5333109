// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "profile/profile.h"
#include "test.h"

#define PROFILE(name) struct profile name CLEANUP(profile__exit) = {}
#define MILLISECOND 1000000ULL
#define BOOT (12345678 * MILLISECOND)

static void start(struct profile *p, u32 budget)
{
	profile__init(p);
	p->timeline.budget = budget;
}

/* The timeline looks at no stack, thread or event, so any numbers do. */
static void sample(struct profile *p, u64 time, struct total total)
{
	total.count = 1;
	CU_ASSERT_EQUAL(timeline__add(p, (struct timeline_entry){ BOOT + time, total.weight,
								  profile__add(p, total), 1,
								  (s32)total.stack }),
			0);
}

/* The weight in [from, to) of the entries whose total is like @like; 0 is a wildcard. */
static double weight_of(const struct profile *p, u64 from, u64 to, struct total like)
{
	double weight = 0;

	array__for_each(entry, &p->timeline.entries) {
		const struct total *total = &p->totals.at[entry->total];

		if (entry->time >= BOOT + from && entry->time < BOOT + to &&
		    (!like.stack || like.stack == total->stack) &&
		    (!like.thread || like.thread == total->thread) &&
		    (!like.event || like.event == total->event))
			weight += (double)entry->weight;
	}
	return weight;
}

static bool near(double found, double expected, double tolerance)
{
	return fabs(found - expected) <= expected * tolerance;
}

TEST(within_the_budget_each_sample_is_an_entry_and_equal_times_keep_their_order)
{
	PROFILE(p);

	start(&p, 1000);
	for (u32 i = 0; i < 1000; i++)
		sample(&p, 499 - i / 2, (struct total){ .stack = i % 7, .weight = i });
	CU_ASSERT_EQUAL(timeline__sort(&p.timeline), 0);
	CU_ASSERT_EQUAL(p.timeline.shift, 0);
	CU_ASSERT_EQUAL_FATAL(p.timeline.entries.nr, 1000);
	for (u32 i = 0; i < 1000; i++) {
		const struct timeline_entry *entry = &p.timeline.entries.at[i];

		CU_ASSERT_EQUAL(entry->time, BOOT + i / 2);
		CU_ASSERT_EQUAL(entry->weight, (999 - i) ^ 1);
		CU_ASSERT_EQUAL(p.totals.at[entry->total].stack, entry->weight % 7);
	}
}

TEST(no_budget_keeps_nothing)
{
	PROFILE(p);

	start(&p, 0);
	sample(&p, 0, (struct total){ .weight = 1 });
	CU_ASSERT_EQUAL(p.timeline.entries.nr, 0);
}

TEST(above_the_budget_it_is_even_and_each_track_keeps_its_sums)
{
	u32 tenths[10] = {}, count = 0;
	PROFILE(p);

	start(&p, 10000);
	for (u32 i = 0; i < 200000; i++) {
		sample(&p, i * MILLISECOND / 4,
		       (struct total){ i % 11, 1 + i % 4, 1 + i / 4 % 2, .weight = 1 + i % 4 });
		CU_ASSERT_FATAL(p.timeline.entries.nr <= 10000);
	}
	CU_ASSERT(p.timeline.entries.nr >= 10000 / 2);
	array__for_each(entry, &p.timeline.entries) {
		tenths[(entry->time - BOOT) / (5000 * MILLISECOND)]++;
		count += entry->count;
		CU_ASSERT_EQUAL(p.totals.at[entry->total].stack, (u32)entry->cpu);
	}
	CU_ASSERT_EQUAL(count, 200000);
	for (u32 i = 0; i < 10; i++)
		CU_ASSERT(near(tenths[i], p.timeline.entries.nr / 10.0, 0.03));
	for (u32 i = 0; i < 8; i++) {
		struct total track = { .thread = 1 + i % 4, .event = 1 + i / 4 };

		CU_ASSERT_EQUAL(weight_of(&p, 0, 50000 * MILLISECOND, track), 25000 * track.thread);
	}
}

TEST(a_stack_is_drawn_by_weight_wherever_it_lies_in_a_slice)
{
	PROFILE(p);

	/* In step with the slices: the light stack always comes first. Then they swap. */
	start(&p, 20000);
	for (u64 i = 0; i < 400000; i++) {
		u32 heavy = i < 200000 ? i % 2 : !(i % 2);

		sample(&p, (i << 20) - BOOT % (1 << 30) + (1 << 30),
		       (struct total){ .stack = 1 + i % 2, .weight = heavy ? 3 : 1 });
	}

	u64 middle = 200000ULL << 20;

	CU_ASSERT(near(weight_of(&p, 0, middle, (struct total){ .stack = 1 }), 100000, 0.06));
	CU_ASSERT(near(weight_of(&p, middle, 3 * middle, (struct total){ .stack = 1 }), 300000,
		       0.03));
}

TEST(samples_out_of_order_stay_at_their_time)
{
	PROFILE(p);

	/* Four buffers, each read for a second before the next. */
	start(&p, 5000);
	for (u64 i = 0; i < 100000; i++) {
		u64 second = i / 4000;

		sample(&p, (second * 1000 + i % 1000) * MILLISECOND,
		       (struct total){ .stack = 1 + second, .weight = 1 });
	}
	CU_ASSERT(p.timeline.entries.nr <= 5000);
	CU_ASSERT(near(
		weight_of(&p, 7000 * MILLISECOND, 8000 * MILLISECOND, (struct total){ .stack = 8 }),
		4000, 0.05));
}

TEST(more_threads_than_entries_keep_the_budget_and_the_shape_in_time)
{
	for (u32 life = 1; life <= 64; life *= 4) {
		PROFILE(p);

		start(&p, 1000);
		for (u32 i = 0; i < 100000; i++)
			sample(&p, i * MILLISECOND,
			       (struct total){ .thread = i / life, .weight = 1 });
		CU_ASSERT(p.timeline.entries.nr <= 1000);
		CU_ASSERT_EQUAL(weight_of(&p, 0, 100000 * MILLISECOND, (struct total){}), 100000);
		for (u64 at = 0; at < 100000 * MILLISECOND; at += 10000 * MILLISECOND)
			CU_ASSERT(
				near(weight_of(&p, at, at + 10000 * MILLISECOND, (struct total){}),
				     10000, 0.06));
	}
}

TEST(short_threads_do_not_make_a_long_one_coarse)
{
	PROFILE(p);

	/* A build: make runs throughout, and starts a short process every 50 ms. */
	start(&p, 1000);
	for (u32 i = 0; i < 100000; i++)
		sample(&p, i * MILLISECOND,
		       (struct total){ .thread = i % 50 ? 1 : 2 + i, .weight = 1 });
	CU_ASSERT(p.timeline.shift <= 29);
}

TEST(a_budget_of_one_keeps_events_apart)
{
	PROFILE(p);

	start(&p, 1);
	for (u32 i = 0; i < 3000; i++)
		sample(&p, i * MILLISECOND, (struct total){ .event = 1 + i % 3, .weight = 1 });
	CU_ASSERT(p.timeline.entries.nr <= 6);
	CU_ASSERT_EQUAL(weight_of(&p, 0, 3000 * MILLISECOND, (struct total){ .event = 2 }), 1000);
}
