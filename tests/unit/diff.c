// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "drawn.h"
#include "output/svg/palette.h"
#include "profile/call_tree.h"
#include "profile/diff.h"

#define NR_FUNCTIONS 200

static const pattern_list names = { .at = (const char *[]){ "old" }, .nr = 1 };

static void compare(struct profile *profile, const char *before, const char *after, bool strip_hex)
{
	struct profile old CLEANUP(profile__exit);
	struct error error;

	drawn__read(&old, before);
	drawn__read(profile, after);
	CU_ASSERT_FATAL(!diff__apply(&(struct diff){ names, strip_hex }, &(struct view){}, profile,
				     &old, &error));
}

static void check_folded(const char *before, const char *after, bool strip_hex,
			 const char *expected)
{
	struct profile profile CLEANUP(profile__exit);

	compare(&profile, before, after, strip_hex);
	CU_ASSERT_STRING_EQUAL(drawn__folded(&profile, &(struct view){ .no_normalize = true }),
			       expected);
}

static bool is_red(u32 color)
{
	return color >> 16 > (color & 255);
}

TEST(a_frame_shows_its_total_change_and_vanished_code_shows)
{
	struct profile profile CLEANUP(profile__exit);
	struct view view = { .no_normalize = true };

	compare(&profile, "p;a 10\np;b 10\nz 50\n", "p;a 30\np;b 30\n", false);

	const char *svg = drawn__svg(&profile, &view, (struct picture){ .width = 1320 });
	u32 grew = drawn__fill(svg, "p (60 samples, 100.00%; +66.67%)");
	u32 gone = drawn__fill(svg, "z (0 samples, 0.00%; -83.33%)");

	CU_ASSERT(is_red(grew) && !is_red(gone) && gone != COLOR_UNCHANGED);
	CU_ASSERT_EQUAL(drawn__number(svg, "z", "width"), 500);
	svg = drawn__svg(&profile, &view, (struct picture){ .negate = true });
	CU_ASSERT(!is_red(drawn__fill(svg, "p")) && is_red(drawn__fill(svg, "z")));
	CU_ASSERT_STRING_EQUAL(drawn__folded(&profile, NULL), "p;a 8 30\np;b 8 30\nz 42 0\n");
}

TEST(a_longer_recording_of_the_same_work_is_no_change)
{
	struct profile profile CLEANUP(profile__exit);

	compare(&profile, "a 1000\nb 2000\n", "a 7000\nb 14000\n", false);

	const char *svg = drawn__svg(&profile, NULL, (struct picture){});

	CU_ASSERT_EQUAL(drawn__fill(svg, "a (7,000 samples, 33.33%; 0.00%)"), COLOR_UNCHANGED);
	CU_ASSERT_EQUAL(drawn__fill(svg, "all"), COLOR_UNCHANGED);
}

TEST(frames_match_across_builds)
{
	check_folded("f.isra.0;g.llvm.123;h.constprop.1.cold.2;n::k [clone .part.3] 1\n",
		     "f.isra.7;g.llvm.9;h.cold;n::k 2\n", false, "f;g;h.cold;n::k 1 2\n");
	check_folded("gzip-12/13;[perf-12.map];main.part 1\nw-1 1\n",
		     "gzip-34/35;[perf-34.map];main.part 2\nw-1 1\nw-2 1\n", false,
		     "gzip;[perf.map];main.part 1 2\nw-1 1 1\nw-2 0 1\n");
	check_folded("f 0x1a 1\n", "f 0x2B 2\n", true, "f 0x... 1 2\n");
	check_folded("f 0x1a 1\n", "f 0x2B 2\n", false, "f 0x1a 1 0\nf 0x2B 0 2\n");
}

/* Function i has a share of about 1 / (i + 1); @slow has 20% more. Periods vary. */
static void record(struct profile *profile, u64 seed, u32 nr_samples, u32 slow)
{
	u32 ends[NR_FUNCTIONS], sum = 0;
	stack_id stacks[NR_FUNCTIONS];

	CU_ASSERT_FATAL(!profile__init(profile));
	profile__event(profile, "cycles", MEASURE_PERIOD, "cycles", 0);
	for (u32 i = 0; i < NR_FUNCTIONS; i++) {
		char name[16];

		snprintf(name, sizeof(name), "f%u", i);
		stacks[i] = profile__stack(
			profile, 0, profile__named_location(profile, name, IMAGE_USER, false));
		ends[i] = sum += (i == slow ? 120000 : 100000) / (i + 1);
	}
	while (nr_samples--) {
		u32 pick = test__random(&seed, sum), i = 0;

		while (ends[i] <= pick)
			i++;
		profile__add(profile, (struct total){ stacks[i], 0, 0, 0, 1,
						      900 + test__random(&seed, 200) });
	}
}

/* Returns how many functions changed, and in @first the one that grew most. */
static u32 count_changes(u64 seed, u32 slow, u32 *first)
{
	struct profile before CLEANUP(profile__exit), after CLEANUP(profile__exit);
	struct call_tree tree CLEANUP(call_tree__exit) = {};
	struct view view = {};
	struct error error;
	double most = 0;
	u32 nr = 0;

	record(&before, seed, 30000, NR_FUNCTIONS);
	record(&after, ~seed, 50000, slow);
	CU_ASSERT_FATAL(
		!diff__apply(&(struct diff){ names, false }, &view, &after, &before, &error));
	CU_ASSERT_FATAL(!call_tree__init(&tree, &after, &view, 0, 0));
	while (call_tree__next(&tree) > 0) {
		struct change change = comparison__change(&tree.comparison, tree.node.total);

		nr += change.significant;
		if (change.significant && change.after - change.before > most) {
			most = change.after - change.before;
			*first = strtoul(call_tree__name(&tree, &tree.node) + 1, NULL, 10);
		}
	}
	return nr;
}

TEST(noise_is_not_change_and_a_slower_function_is)
{
	u32 false_alarms = 0, first = 0;

	for (u64 seed = 1; seed <= 10; seed++) {
		false_alarms += count_changes(seed, NR_FUNCTIONS, &first);
		first = 0;
		count_changes(seed, 2, &first);
		CU_ASSERT_EQUAL(first, 2);
	}
	/* 3 in 1000 are expected. */
	CU_ASSERT(false_alarms < 10 * NR_FUNCTIONS / 100);
}

TEST(one_heavy_sample_is_noise)
{
	const struct amount whole[] = { { 1000, 2000 }, { 1000, 1000 } };
	const struct amount part[] = { { 1, 1001 }, { 0, 0 } };
	struct profile profile CLEANUP(profile__exit);
	struct comparison comparison;

	CU_ASSERT_FATAL(!profile__init(&profile));
	comparison__init(&comparison, &profile, &(struct view){}, whole);
	CU_ASSERT_FALSE(comparison__change(&comparison, part).significant);
}
