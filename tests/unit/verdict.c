// SPDX-License-Identifier: GPL-2.0-only
#include "output/text/verdict.h"

#include <math.h>
#include <stdio.h>

#include "drawn.h"
#include "profile/diff.h"

#define NR_BASELINES 3
#define NR_SAMPLES 10000
#define NR_FUNCTIONS 20
#define NR_TRIALS 2000

/* Whether --fail-above=5 fails on the last of @runs, which are folded text. */
static bool fails(const char *const runs[NR_BASELINES + 1], struct outbuf *lines)
{
	struct diff diff = { .baselines = { .at = (const char **)runs, .nr = NR_BASELINES } };
	struct profile before CLEANUP(profile__exit), after CLEANUP(profile__exit) = {};
	struct view view = {};
	struct error error;

	CU_ASSERT_FATAL(!profile__init(&before));
	for (u32 i = 0; i < NR_BASELINES; i++) {
		struct profile run CLEANUP(profile__exit);

		drawn__read(&run, runs[i]);
		CU_ASSERT_FATAL(!diff__add_baseline(&diff, &before, &run, i));
	}
	drawn__read(&after, runs[NR_BASELINES]);
	lines->length = 0;
	CU_ASSERT_FATAL(!diff__apply(&diff, &view, &after, &before, &error));
	CU_ASSERT_FATAL(!verdict__put_growth(&after, &view, 5, lines, &error));
	return lines->length;
}

static double normal(u64 *seed)
{
	double radius = sqrt(-2 * log((test__random(seed, 1 << 30) + 1.0) / (1 << 30)));

	return radius * cos(2 * M_PI * test__random(seed, 1 << 30) / (1 << 30));
}

/* Function i weighs as 1 / (i + 1). The run's speed has a standard deviation of @jitter. */
static const char *simulate(u64 *seed, double jitter, int slower, struct outbuf *text)
{
	double speed = 1 + jitter * normal(seed), sum = 0;

	for (int i = 0; i < NR_FUNCTIONS; i++)
		sum += 1.0 / (i + 1);
	text->length = 0;
	for (int i = 0; i < NR_FUNCTIONS; i++) {
		double mean = speed * NR_SAMPLES * (1 / sum / (i + 1) + (i == slower ? 0.1 : 0));

		outbuf__printf(text, "main;part%d;f%d %.0f\n", i % 4, i,
			       mean + sqrt(mean) * normal(seed));
	}
	return outbuf__string(text);
}

static u32 count_failures(double jitter, bool is_planted)
{
	struct outbuf texts[NR_BASELINES + 1],
		lines CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *runs[NR_BASELINES + 1];
	u64 seed = 1;
	u32 nr = 0;

	for (int trial = 0; trial < NR_TRIALS; trial++) {
		for (int i = 0; i <= NR_BASELINES; i++) {
			int slower = is_planted && i == NR_BASELINES ? trial % NR_FUNCTIONS : -1;

			outbuf__init(&texts[i], OUTBUF_MEMORY);
			runs[i] = simulate(&seed, jitter, slower, &texts[i]);
		}
		nr += fails(runs, &lines);
		for (int i = 0; i <= NR_BASELINES; i++)
			outbuf__exit(&texts[i]);
	}
	if (getenv("FIGURES"))
		printf("jitter %g, %s: %u of %d fail\n", jitter,
		       is_planted ? "planted" : "unchanged", nr, NR_TRIALS);
	return nr;
}

/* With FIGURES=1 this prints the table of Documentation/comparing.txt. */
TEST(the_gate_passes_unchanged_runs_and_catches_a_tenth)
{
	static const struct {
		double jitter;
		u32 most_false; /* in 100 */
	} cases[] = { { 0, 1 }, { 0.02, 1 }, { 0.05, 4 } };

	for (size_t i = 0; i < (getenv("FIGURES") ? ARRAY_SIZE(cases) : 2); i++) {
		CU_ASSERT(count_failures(cases[i].jitter, false) * 100 <=
			  cases[i].most_false * NR_TRIALS);
		CU_ASSERT(count_failures(cases[i].jitter, true) * 10 >= 9 * NR_TRIALS);
	}
}

TEST(a_function_that_varies_between_runs_hides_no_other)
{
	struct outbuf lines CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *runs[] = { "gc 1000\nsum 2000\n", "gc 3000\nsum 2030\n", "gc 2000\nsum 1970\n",
			       "gc 3500\nsum 2000\n" };

	CU_ASSERT_FALSE(fails(runs, &lines));
	runs[NR_BASELINES] = "gc 3500\nsum 2800\n";
	CU_ASSERT(fails(runs, &lines));
	CU_ASSERT_STRING_EQUAL(outbuf__string(&lines),
			       "grew by more than 5% of the baseline's total:\n"
			       "  sum 2,000 samples to 2,800 samples, +40%\n");
}
