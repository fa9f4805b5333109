// SPDX-License-Identifier: GPL-2.0-only
#include "rig.h"

#define SECOND 1000000000ULL

/* The totals of a snapshot are just @nr, and it has each of the @lines. */
static void assert_holds(struct rig *rig, u64 time, const char *const *lines, size_t nr)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct error error;

	CU_ASSERT_EQUAL_FATAL(engine__snapshot(&rig->engine, time, &profile, &error), 0);
	CU_ASSERT_EQUAL(profile.totals.nr, nr);
	for (size_t i = 0; i < nr; i++)
		CU_ASSERT_PTR_NOT_NULL(strstr(rig__describe(rig, &profile), lines[i]));
}

#define ASSERT_HOLDS(rig, time, ...)                             \
	assert_holds(rig, time, (const char *[]){ __VA_ARGS__ }, \
		     sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *))

TEST(a_cut_forgets_all_but_the_last_slices)
{
	struct rig rig CLEANUP(rig__exit);

	rig__init(&rig);
	rig__start(&rig);
	for (u64 slice = 1; slice <= 4; slice++) {
		rig__sample(&rig, &rig.clock, slice * 100 - 50, 7, CHAIN(0x400010));
		rig__sample(&rig, &rig.clock, slice * 100 - 40, 7,
			    CHAIN(0x400010 + 0x100 * slice, 0x400010));
		CU_ASSERT_EQUAL_FATAL(engine__cut(&rig.engine, slice * 100, 2), 0);
	}
	rig__sample(&rig, &rig.clock, 450, 7, CHAIN(0x400110, 0x400010));
	ASSERT_HOLDS(&rig, 0, "app f0@a = 2/2\n", "app f3@a f0@a = 1/1\n", "app f4@a f0@a = 1/1\n",
		     "app f1@a f0@a = 1/1\n");
}

TEST(a_wait_counts_once_from_the_start_of_the_slices_that_are_kept)
{
	struct rig rig CLEANUP(rig__exit);

	rig__init(&rig);
	rig.options.times_waits = rig.options.off_cpu.wall = true;
	rig__switch(&rig, 50, 7, true);
	rig__switch(&rig, 330, 7, false);
	rig__start(&rig);
	rig__sample(&rig, &rig.switches, 49, 7, CHAIN(0x400110));

	/* After each cut: first while it is open, and then once it has ended. */
	static const char *const waits[] = { "f1@a = 50/1\n", "f1@a = 150/1\n", "f1@a = 200/1\n",
					     "f1@a = 130/1\n", "f1@a = 30/1\n" };
	u64 time = 100;

	for (size_t i = 0; i < ARRAY_SIZE(waits); i++, time += 100) {
		CU_ASSERT_EQUAL_FATAL(engine__cut(&rig.engine, time, 2), 0);
		ASSERT_HOLDS(&rig, time, waits[i]);
	}
	rig__sample(&rig, &rig.clock, time - 1, 7, CHAIN(0x400210));
	CU_ASSERT_EQUAL_FATAL(engine__cut(&rig.engine, time, 2), 0);
	ASSERT_HOLDS(&rig, time, "wall app f2@a = 1/1\n");
	CU_ASSERT_EQUAL(rig.engine.off_cpu.waits.long_spans.nr, 0);
}

TEST(a_cut_frees_the_stacks_and_threads_that_no_slice_has)
{
	struct rig rig CLEANUP(rig__exit);
	const struct profile *profile = &rig.engine.profile;

	rig__init(&rig);
	rig__start(&rig);
	for (s32 i = 1; i < 200; i++) {
		rig__sample(&rig, &rig.clock, i * SECOND, i, CHAIN(0x400010 + 0x100 * i, 0x400010));
		CU_ASSERT_EQUAL_FATAL(engine__cut(&rig.engine, i * SECOND + 1, 1), 0);
	}
	/* Row 0 of each table is empty. */
	CU_ASSERT_EQUAL(profile->stacks.nr, 3);
	CU_ASSERT_EQUAL(profile->threads.nr, 2);
	ASSERT_HOLDS(&rig, 0, "app fc7@a f0@a = 1/1\n");
}
