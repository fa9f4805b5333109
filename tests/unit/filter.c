// SPDX-License-Identifier: GPL-2.0-only
#include "profile/filter.h"

#include "drawn.h"

#define ONE(pattern)                                       \
	{                                                  \
		.at = (const char *[]){ pattern }, .nr = 1 \
	}

static void check(struct filter filter, const char *input, const char *expected)
{
	struct profile profile CLEANUP(profile__exit);
	struct error error;

	drawn__read(&profile, input);
	CU_ASSERT_FATAL(!filter__apply(&filter, &profile, &error));
	CU_ASSERT_STRING_EQUAL(drawn__folded(&profile, NULL), expected);
}

TEST(rename_replaces_every_match_and_knows_groups)
{
	check((struct filter){ .rename = ONE("([a-z]+)_([0-9])=\\2\\1") }, "a_1 b_2;c 5\n",
	      "1a 2b;c 5\n");
	check((struct filter){ .rename = ONE("^a=") }, "aaa 5\n", "aa 5\n");
	check((struct filter){ .rename = ONE("x*=-") }, "axb 5\n", "-a-b- 5\n");
	check((struct filter){ .rename = ONE("operator===eq") }, "operator== 5\n", "eq 5\n");
	check((struct filter){ .rename = ONE("^b$=") }, "a;b;c 5\n", "a;;c 5\n");
}

TEST(base_matches_whole_names_and_literal_ones)
{
	check((struct filter){ .base = ONE("run") }, "a;run;b;run;c 1\na;runner 2\n",
	      "run;b;run;c 1\n");
	check((struct filter){ .base = ONE("operator()") }, "a;operator();b 1\nc 2\n",
	      "operator();b 1\n");
	check((struct filter){ .skip_after = ONE("x|xy") }, "a;xy;b 1\nc 2\n", "c 2\nxy;b 1\n");
}

TEST(no_idle_keeps_the_work_above_the_idle_loop)
{
	check((struct filter){ .no_idle = true },
	      "do_idle;default_idle 70\n"
	      "do_idle;default_idle;arch_local_irq_enable_[i] 9\n"
	      "do_idle;default_idle;asm_sysvec_apic_timer_interrupt;idle_cpu 3\n",
	      "do_idle;default_idle;asm_sysvec_apic_timer_interrupt;idle_cpu 3\n");
}

TEST(what_is_filtered_out_is_gone_from_the_profile)
{
	struct filter filter = {
		.rename = ONE("secret_a=x"),
		.hide = ONE("secret_b"),
		.ignore = ONE("secret_c"),
	};
	struct profile profile CLEANUP(profile__exit);
	struct error error;

	drawn__read(&profile, "main;secret_a;secret_b 1\nmain;secret_c;secret_d 2\n");
	CU_ASSERT_FATAL(!filter__apply(&filter, &profile, &error));
	CU_ASSERT_EQUAL(profile.stacks.nr, 3);
	array__for_each(string, &profile.strings)
		CU_ASSERT_PTR_NULL(strstr(string->text, "secret"));
}

TEST(a_bad_pattern_is_refused_by_its_option)
{
	const struct {
		struct filter filter;
		const char *message;
	} cases[] = {
		{ { .focus = ONE("(") }, "--focus: bad pattern '('" },
		{ { .skip_after = ONE("[") }, "--skip-after: bad pattern '['" },
		{ { .rename = ONE("name") }, "--rename takes RE=TEXT" },
		{ { .rename = ONE("(a)=\\2") }, "no group \\2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct error error = {};

		CU_ASSERT_EQUAL(filter__check(&cases[i].filter, &error), -EINVAL);
		CU_ASSERT_PTR_NOT_NULL(strstr(error.message, cases[i].message));
	}
}
