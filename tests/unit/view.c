// SPDX-License-Identifier: GPL-2.0-only
#include "drawn.h"

static void fill(struct profile *profile)
{
	static const char *const rows[][2] = {
		{ "dummy:u", MEASURE_PERIOD },
		{ "cycles:u", MEASURE_PERIOD },
		{ "cycles:k", MEASURE_PERIOD },
		{ "cpu_core/instructions/P", MEASURE_PERIOD },
		{ "cpu/mem-loads,ldlat=30/", "latency" },
		{ "cpu/mem-loads,ldlat=30/", MEASURE_PERIOD },
		{ "sched:sched_switch", MEASURE_PERIOD },
		{ "cpu-clock/period=9/", MEASURE_PERIOD },
	};

	CU_ASSERT_FATAL(!profile__init(profile));
	for (u32 i = 0; i < ARRAY_SIZE(rows); i++) {
		profile__event(profile, rows[i][0], rows[i][1], "events", 0);
		if (i)
			profile__add(profile,
				     (struct total){ .event = i, .count = 10, .weight = 1 });
	}
}

TEST(an_event_is_found_with_or_without_its_modifiers)
{
	const struct {
		const char *event, *weight;
		int id;
	} cases[] = {
		{ NULL, NULL, 1 },
		{ NULL, "latency", 4 },
		{ "cycles:k", "samples", 2 },
		{ "cycles", NULL, -ENOENT },
		{ "instructions", NULL, 3 },
		{ "instructions:k", NULL, -ENOENT },
		{ "cpu_atom/instructions/", NULL, 3 },
		{ "mem-loads", NULL, 5 },
		{ "mem-loads", "latency", 4 },
		{ "cycles:u", "latency", -ENOENT },
		{ "sched", NULL, -ENOENT },
		{ "cpu-clock", NULL, 7 },
		{ "dummy", NULL, -ENOENT },
	};
	struct profile profile CLEANUP(profile__exit);
	struct error error;

	fill(&profile);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct view view = { .event = cases[i].event, .weight = cases[i].weight };

		CU_ASSERT_EQUAL(view__event(&view, &profile, &error), cases[i].id);
	}
	CU_ASSERT_PTR_NOT_NULL(strstr(error.message, "are: cycles:u, cycles:k, cpu_core/"));
}

TEST(one_event_formats_say_what_they_leave_out)
{
	struct profile profile CLEANUP(profile__exit);

	fill(&profile);
	drawn__folded(&profile, &(struct view){ .event = "cycles:u" });
	CU_ASSERT_EQUAL(profile.notices.nr, 0);
	drawn__folded(&profile, NULL);
	CU_ASSERT_EQUAL_FATAL(profile.notices.nr, 1);
	CU_ASSERT_EQUAL(profile.notices.at[0].part, 50);
	CU_ASSERT_EQUAL(profile.notices.at[0].whole, 60);
}

TEST(frames_and_roots_are_named_as_the_view_asks)
{
	struct view view = {
		.roots = { { ROOT_LABEL, LABEL_CPU },
			   { ROOT_LABEL, LABEL_FILE },
			   { ROOT_PID, NULL },
			   { ROOT_TID, NULL },
			   { ROOT_LABEL, "field:order" } },
		.nr_roots = 5,
		.srcline = true,
		.addrs = true,
	};
	struct profile profile CLEANUP(profile__exit), *p = &profile;

	CU_ASSERT_FATAL(!profile__init(p));

	image_id image = profile__image(p, "/lib/libz.so", "", IMAGE_USER, 0x7000);
	frame_id unnamed = profile__frame(
		p, (struct frame){ .function = profile__unnamed_function(p, image) });
	frame_id named =
		profile__frame(p, (struct frame){ 0, profile__function(p, "<[u8; 4]>\nf", image, 0),
						  profile__string(p, "src/a.rs"), 7, 0 });
	stack_id stack = profile__stack(
		p, 0,
		profile__location(p, (struct location){ 0x1f, image, unnamed, LOCATION_RETURN }));

	stack = profile__stack(p, stack,
			       profile__location(p, (struct location){ 9, image, named, 0 }));
	profile__add(p, (struct total){ stack, profile__thread(p, -1, 8, "a b;c"),
					profile__event(p, "cycles", MEASURE_PERIOD, "cycles", 0),
					profile__labels(p, profile__labels(p, 0, LABEL_CPU, "3"),
							"field:order", "2"),
					1, 5 });
	CU_ASSERT_STRING_EQUAL(
		drawn__folded(p, &view),
		"cpu3;a_b:c-?;a_b:c-?/8;order=2;[libz.so <20>];<[u8: 4]> f:a.rs:7 5\n");
}

TEST(the_longest_extension_names_the_format)
{
	CU_ASSERT_PTR_EQUAL(output_format__by_path("a/b.SVG"), output_format__by_name("svg"));
	CU_ASSERT_PTR_EQUAL(output_format__by_path("b.collapsed"),
			    output_format__by_name("folded"));
	CU_ASSERT_PTR_NULL(output_format__by_path("svg"));
}
