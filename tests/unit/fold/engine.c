// SPDX-License-Identifier: GPL-2.0-only
#include "rig.h"

#define NR_STEPS 600
#define NR_THREADS 5
#define STEP 10000

/* In each step a thread runs, or goes to sleep, or wakes; now and then it has a new name. */
static void play(struct rig *rig, u64 seed, bool samples, u32 snapshot_every)
{
	bool asleep[NR_THREADS] = {};

	for (u64 step = 1; step <= NR_STEPS; step++) {
		u32 thread = test__random(&seed, NR_THREADS), what = test__random(&seed, 4);
		const u64 chain[] = { KERNEL_CODE + 0x10 + 0x100UL * test__random(&seed, 3),
				      0x400010 + 0x100 * test__random(&seed, 4 + step / 50),
				      0x400010 };
		bool switches = asleep[thread] || !what;
		s32 pid = 10 + (s32)thread;
		u64 time = step * STEP;

		if (!samples && step % 97 == 0)
			rig__comm(rig, time - 2, pid, step % 2 ? "odd" : "even");
		if (!samples && step % 200 == 0)
			rig__record(rig, PERF_RECORD_LOST, 0, time - 1, pid, (u64[]){ 0, 3 }, 16);
		if (!samples && switches)
			rig__switch(rig, time + 1, pid, !asleep[thread]);
		if (samples && !asleep[thread])
			rig__sample(rig, switches ? &rig->switches : &rig->clock, time, pid, chain,
				    3);
		asleep[thread] ^= switches;
		if (snapshot_every && step % snapshot_every == 0) {
			struct profile profile CLEANUP(profile__exit) = {};
			struct error error;
			int err = engine__snapshot(&rig->engine, 0, &profile, &error);

			CU_ASSERT(!err || (err == -ENODATA && step < 20));
		}
	}
}

static char *result(u64 seed, u32 timeline, u32 snapshot_every)
{
	struct rig rig CLEANUP(rig__exit);
	struct profile profile CLEANUP(profile__exit) = {};
	struct error error;

	rig__init(&rig);
	rig.options.times_waits = rig.options.off_cpu.wall = seed % 2;
	rig.options.timeline = timeline;
	rig.program = seed % 3 ? "/missing/a" : "/tmp/perf-0.map";
	play(&rig, seed, false, 0);
	rig__start(&rig);
	play(&rig, seed, true, snapshot_every);
	CU_ASSERT_EQUAL_FATAL(engine__finish(&rig.engine, NULL, &profile, &error), 0);
	CU_ASSERT(profile.totals.nr > 50);
	return strdup(rig__describe(&rig, &profile));
}

TEST(snapshots_along_the_way_do_not_change_the_result)
{
	for (u64 seed = 1; seed <= 12; seed++) {
		u32 timeline = seed <= 6 ? TIMELINE_DEFAULT_BUDGET : 100;
		char *without = result(seed, timeline, 0),
		     *with = result(seed, timeline, 1 + seed * 5);

		CU_ASSERT_STRING_EQUAL(with, without);
		free(with);
		free(without);
	}
}

TEST(a_snapshot_holds_an_open_wait_up_to_the_last_sample)
{
	struct rig rig CLEANUP(rig__exit);
	struct profile early CLEANUP(profile__exit) = {}, late CLEANUP(profile__exit) = {};
	struct error error;

	rig__init(&rig);
	rig.options.times_waits = rig.options.off_cpu.wall = true;
	rig__switch(&rig, 100, 7, true);
	rig__switch(&rig, 900, 7, false);
	rig__start(&rig);
	rig__sample(&rig, &rig.switches, 99, 7, CHAIN(0x400110, 0x400010));
	rig__sample(&rig, &rig.clock, 400, 8, CHAIN(0x400210, 0x400010));
	CU_ASSERT_EQUAL_FATAL(engine__snapshot(&rig.engine, 0, &early, &error), 0);
	CU_ASSERT_EQUAL_FATAL(engine__finish(&rig.engine, NULL, &late, &error), 0);
	CU_ASSERT_PTR_NOT_NULL(
		strstr(rig__describe(&rig, &early), "wall app [asleep] f1@a f0@a = 300/1\n"));
	CU_ASSERT_PTR_NOT_NULL(
		strstr(rig__describe(&rig, &late), "wall app [asleep] f1@a f0@a = 800/1\n"));
}

TEST(a_child_has_its_parents_name_and_those_that_ended_are_freed)
{
	struct rig rig CLEANUP(rig__exit);
	struct profile profile CLEANUP(profile__exit) = {};
	const u64 second = 1000000000;
	const s32 nr = 20000;
	struct error error;

	rig__init(&rig);
	rig__comm(&rig, 1, 1, "parent");
	for (s32 child = 2; child < nr; child++) {
		rig__task(&rig, PERF_RECORD_FORK, child * second, child, 1);
		rig__task(&rig, PERF_RECORD_EXIT, child * second + 2, child, 1);
	}
	rig__start(&rig);
	rig__sample(&rig, &rig.clock, (nr - 1) * second + 3, nr - 1, CHAIN(0x400010));
	CU_ASSERT(rig.engine.machine.tasks.nr < 2000 && rig.engine.machine.processes.nr < 2000);
	CU_ASSERT_EQUAL_FATAL(engine__finish(&rig.engine, NULL, &profile, &error), 0);
	CU_ASSERT_PTR_NOT_NULL(
		strstr(rig__describe(&rig, &profile), "cpu-clock parent f0@a = 1/1\n"));
}
