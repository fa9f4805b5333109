// SPDX-License-Identifier: GPL-2.0-only
/* Stacks that no perf at hand delivers, and the address cache. */
#include "rig.h"

#define DEFERRED ((u64)-640)
#define KERNEL ((u64)PERF_CONTEXT_KERNEL)

static void assert_totals(struct rig *rig, const char *expected)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct error error;

	CU_ASSERT_EQUAL_FATAL(engine__snapshot(&rig->engine, 0, &profile, &error), 0);
	profile.timeline.entries.nr = profile.notices.nr = 0;
	CU_ASSERT_STRING_EQUAL(rig__describe(rig, &profile), expected);
}

TEST(a_merged_deferred_chain_is_whole)
{
	struct rig rig CLEANUP(rig__exit);

	rig__init(&rig);
	rig__start(&rig);
	rig__sample(&rig, &rig.clock, 1, 7,
		    CHAIN(KERNEL, KERNEL_CODE + 0x110, DEFERRED, 0x400200, 0x400400));
	rig__sample(&rig, &rig.clock, 2, 7, CHAIN(DEFERRED, 0x400200));
	assert_totals(&rig, "cpu-clock app k1 f2@a f3@a = 1/1\ncpu-clock app f2@a = 1/1\n");
}

TEST(the_cookie_of_an_unmerged_chain_is_no_frame)
{
	struct rig rig CLEANUP(rig__exit);

	rig__init(&rig);
	rig__start(&rig);
	rig__sample(&rig, &rig.clock, 1, 7,
		    CHAIN(KERNEL, KERNEL_CODE + 0x110, DEFERRED, 0x300000001));
	assert_totals(&rig, "cpu-clock app k1 [truncated] = 1/1\n");
}

TEST(perf_is_asked_once_until_the_process_changes)
{
	struct rig rig CLEANUP(rig__exit);

	rig__init(&rig);
	rig__task(&rig, PERF_RECORD_EXIT, 5, 8, 1);
	rig__task(&rig, PERF_RECORD_EXIT, 10, 7, 1);
	rig__start(&rig);
	rig__sample(&rig, &rig.clock, 1, 7, CHAIN(0x400020));
	rig__sample(&rig, &rig.clock, 9, 7, CHAIN(0x400020));
	CU_ASSERT_EQUAL(rig.nr_asked, 1);

	/* Samples of the record's own time may come before it and after it. */
	rig__sample(&rig, &rig.clock, 10, 7, CHAIN(0x400020));
	rig.program = "/missing/b";
	for (u64 time = 10; time <= 12; time++)
		rig__sample(&rig, &rig.clock, time, 7, CHAIN(0x400020));
	CU_ASSERT_EQUAL(rig.nr_asked, 4);
	assert_totals(&rig, "cpu-clock app f0@a = 3/3\ncpu-clock app f0@b = 3/3\n");
}

TEST(nothing_is_cached_if_perf_does_not_sort)
{
	struct rig rig CLEANUP(rig__exit);

	rig__init(&rig);
	rig.options.unordered = true;
	rig__start(&rig);
	rig__sample(&rig, &rig.clock, 1, 7, CHAIN(0x400020));
	rig.program = "/missing/b";
	rig__sample(&rig, &rig.clock, 2, 7, CHAIN(0x400020));
	assert_totals(&rig, "cpu-clock app f0@a = 1/1\ncpu-clock app f0@b = 1/1\n");
}
