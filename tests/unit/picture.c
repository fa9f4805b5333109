// SPDX-License-Identifier: GPL-2.0-only
#include "drawn.h"
#include "output/label.h"
#include "output/svg/palette.h"

#define HAS(svg, text) CU_ASSERT_PTR_NOT_NULL(strstr(svg, text))
#define LACKS(svg, text) CU_ASSERT_PTR_NULL(strstr(svg, text))

static const char *draw(const char *folded, struct picture picture)
{
	struct profile profile CLEANUP(profile__exit);

	drawn__read(&profile, folded);
	return drawn__svg(&profile, NULL, picture);
}

TEST(boxes_stand_on_their_callers_in_order_of_name_or_weight)
{
	const char *input = "main;z 600\nmain;a 1400\nmain 2000\n";
	const char *svg = draw(input, (struct picture){ .width = 1020 });

	HAS(svg, "<g><title>all (4,000 samples, 100%)</title><rect x=\"10.0\"");
	CU_ASSERT_EQUAL(drawn__number(svg, "a (1,400 samples, 35.00%)", "width"), 350);
	CU_ASSERT_EQUAL(drawn__number(svg, "z (600 samples, 15.00%)", "x"), 360);
	CU_ASSERT_EQUAL(drawn__number(svg, "main", "y") - drawn__number(svg, "z", "y"), 16);
	svg = draw("a 1\nz 3\n",
		   (struct picture){ .sort = "weight", .inverted = true, .height = 20 });
	CU_ASSERT_EQUAL(drawn__number(svg, "z", "x"), 10);
	CU_ASSERT_EQUAL(drawn__number(svg, "z", "y") - drawn__number(svg, "all", "y"), 20);
	HAS(svg, ">Icicle Graph<");
}

TEST(a_flame_chart_keeps_the_order_of_the_lines)
{
	const char *svg = draw("m;z 1\nm;z;y 1\nm;a 1\nm;z 7\n",
			       (struct picture){ .flamechart = true, .width = 1020 });

	CU_ASSERT_EQUAL(drawn__number(svg, "m (10 samples", "width"), 1000);
	CU_ASSERT_EQUAL(drawn__number(svg, "z (2 samples", "x"), 10);
	CU_ASSERT_EQUAL(drawn__number(svg, "y (1 samples", "x"), 110);
	CU_ASSERT_EQUAL(drawn__number(svg, "a (1 samples", "x"), 210);
	CU_ASSERT_EQUAL(drawn__number(svg, "z (7 samples", "x"), 310);
}

TEST(a_flame_chart_whose_timeline_overestimates_stays_in_the_picture)
{
	struct profile profile CLEANUP(profile__exit);

	drawn__read(&profile, "m;a 30\nm;b 10\n");
	array__for_each(entry, &profile.timeline.entries)
		entry->weight = entry->count = entry->count * 2;

	const char *svg =
		drawn__svg(&profile, NULL, (struct picture){ .flamechart = true, .width = 1020 });

	CU_ASSERT_EQUAL(drawn__number(svg, "m (40 samples, 100.00%)", "width"), 1000);
	CU_ASSERT_EQUAL(drawn__number(svg, "b (10 samples, 25.00%)", "x"), 760);
}

TEST(counts_follow_factor_total_and_countname)
{
	const char *svg =
		draw("a 10\nb 30\n",
		     (struct picture){
			     .factor = 2.5, .total = 100, .count_name = "<ms>", .width = 1020 });

	HAS(svg, "all (250 &lt;ms&gt;, 100%)");
	CU_ASSERT_EQUAL(drawn__number(svg, "b (75 &lt;ms&gt;, 30.00%)", "width"), 300);
	HAS(draw("a 10\nb 30\n", (struct picture){ .total = 5 }), "b (30 samples, 75.00%)");
	HAS(draw("a 0.5\nb 1.5\n", (struct picture){ .factor = 10 }), "b (15 samples, 75.00%)");
}

TEST(huge_and_empty_weights_give_right_shares)
{
	struct profile profile CLEANUP(profile__exit);
	const char *svg;

	drawn__read(&profile, "p;a 1\np;b 1\np;c 1\np;d 1\ne 1\n");
	profile.events.at[0].name = profile__string(&profile, "cycles");
	array__for_each(total, &profile.totals)
		total->weight = (1ULL << 62) + 1;
	svg = drawn__svg(&profile, NULL, (struct picture){});
	HAS(svg, "p (4 samples, 80.00%)");
	HAS(svg, "e (1 samples, 20.00%)");
	HAS(drawn__folded(&profile, NULL), "p;d 4611686018427387905\n");
	array__for_each(total, &profile.totals)
		total->weight = 0;
	HAS(drawn__svg(&profile, NULL, (struct picture){}), "p (4 samples, 80.00%)");
	HAS(drawn__folded(&profile, NULL), "p;d 0\n");
	HAS(draw("a 4611686018427387905\n", (struct picture){}),
	    "a (4,611,686,018,427,387,905 samples, 100.00%)");
}

TEST(thin_boxes_are_left_out_and_keep_their_room)
{
	const char *input = "a 4\nb 5\nc 9991\n";
	const char *svg = draw(input, (struct picture){ .width = 1020 });

	LACKS(svg, "<title>a ");
	CU_ASSERT_EQUAL(drawn__number(svg, "b", "x"), 10.4);
	HAS(draw(input, (struct picture){ .min_width = "0" }), "<title>a ");
	LACKS(draw(input, (struct picture){ .min_width = "0.06%" }), "<title>b ");
}

TEST(the_widest_boxes_stay_when_there_are_too_many)
{
	struct outbuf input CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (u32 i = 0; i < 1000; i++) {
		for (u32 depth = 0; depth < 30; depth++)
			outbuf__printf(&input, "%sf%u", depth ? ";" : "", i);
		outbuf__printf(&input, " %u\n", 2000 + i);
	}

	const char *svg = draw(outbuf__string(&input), (struct picture){});

	CU_ASSERT_EQUAL(drawn__occurrences(svg, "<title>"), 9999);
	CU_ASSERT_EQUAL(drawn__occurrences(svg, "<title>f667 "), 30);
	LACKS(svg, "<title>f665 ");
	svg = draw(input.data, (struct picture){ .min_width = "0.1" });
	CU_ASSERT_EQUAL(drawn__occurrences(svg, "<title>"), 30001);

	input.length = 0;
	for (u32 depth = 0; depth < 50000; depth++)
		outbuf__puts(&input, "f;");
	outbuf__puts(&input, "g 1\n");
	svg = draw(outbuf__string(&input), (struct picture){});
	CU_ASSERT_EQUAL(drawn__occurrences(svg, "<title>"), 9999);
}

TEST(colours_tell_kinds_apart_and_follow_the_name_alone)
{
	const char *svg =
		draw("user;kernel_[k] 1\nuser;jit_[j] 1\nuser;inlined_[i] 1\n", (struct picture){});
	u32 user = drawn__fill(svg, "user"), inlined = drawn__fill(svg, "inlined");

	CU_ASSERT(user >> 16 > 230 && (user & 255) < 110);
	CU_ASSERT(inlined >> 16 > 230 && (inlined & 255) > 160);
	CU_ASSERT((drawn__fill(svg, "kernel") & 255) > 220);
	CU_ASSERT(drawn__fill(svg, "jit") >> 16 < 160 && (drawn__fill(svg, "jit") & 255) < 170);
	CU_ASSERT_EQUAL(drawn__occurrences(svg, "<circle"), 4);
	svg = draw("other;user 9\n", (struct picture){});
	CU_ASSERT_EQUAL(drawn__fill(svg, "user"), user);
	CU_ASSERT_NOT_EQUAL(drawn__fill(svg, "other"), user);
	CU_ASSERT_EQUAL(drawn__occurrences(svg, "<circle"), 1);
}

TEST(every_palette_has_a_light_colour_for_every_frame)
{
	for (const struct palette *palette = palettes; palette->name; palette++) {
		struct painter painter CLEANUP(painter__exit) = {};
		struct background background;

		CU_ASSERT(background__parse(&background, palette->background));
		CU_ASSERT_FATAL(!painter__init(&painter, palette, false));
		for (u32 i = 0; i < 2 * (KIND_ROOT + 1); i++)
			CU_ASSERT(!color__is_dark(painter__color(&painter, "f", i / 2, i % 2)));
	}
}

TEST(a_name_of_a_million_slashes_gets_its_colour)
{
	static char name[1000000 + sizeof("a.js")];
	struct painter painter CLEANUP(painter__exit) = {};
	const struct palette *js = palette__by_name("js");

	CU_ASSERT_FATAL(!painter__init(&painter, js, false));
	memset(name, '/', 1000000);
	painter__color(&painter, name, IMAGE_USER, false);
	CU_ASSERT_STRING_EQUAL(js->rules[__builtin_ctz(painter.used)].legend, "native");
	memcpy(name + 1000000, "a.js", sizeof("a.js"));
	painter__color(&painter, name, IMAGE_USER, false);
	CU_ASSERT_STRING_EQUAL(js->rules[__builtin_ctz(painter.used)].legend, "JavaScript");
}

TEST(labels_lose_template_arguments_and_then_scopes)
{
	const char *const cases[][3] = {
		{ "std::map<int, a<b>>::at", "std::map<>::at", "map<>::at" },
		{ "pool<void (int)>::operator()", "pool<>::operator()", "operator()" },
		{ "h::operator<<", "h::operator<<", "operator<<" },
		{ "f<decltype(a->b)>", "f<>", NULL },
		{ "<a::B<u8> as c::D>::put", "<a::B<> as c::D>::put", "put" },
		{ "store/kv.(*Txn).Commit", "store/kv.(*Txn).Commit", "kv.(*Txn).Commit" },
		{ "JS:*f /a/b.js", "JS:*f /a/b.js", NULL },
		{ "run::{{closure}}", "run::{{closure}}", NULL },
		{ "a<b::c", "a<b::c", NULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

		label__put_without_arguments(cases[i][0], &out);
		CU_ASSERT_STRING_EQUAL(outbuf__string(&out), cases[i][1]);
		CU_ASSERT_STRING_EQUAL(label__without_scope(out.data) ?: "-", cases[i][2] ?: "-");
	}

	const char *input = "std::vector<int>::push_back 1\n";

	HAS(draw(input, (struct picture){ .width = 100 }), ">push_back</text>");
	HAS(draw(input, (struct picture){ .width = 100, .truncate_right = true }), ">std::vect");
}

TEST(values_that_cannot_be_drawn_are_refused)
{
	const struct picture bad[] = {
		{ .width = 10 },
		{ .min_width = "1px" },
		{ .min_width = "nan" },
		{ .sort = "size" },
		{ .colors = "pink" },
		{ .background = "#12" },
		{ .stroke_color = "red}</style>" },
		{ .name_attributes = "/nonexistent" },
	};
	struct error error;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CU_ASSERT(picture__check(&bad[i], &error) < 0);
}

TEST(counts_keep_their_fractions)
{
	struct profile whole CLEANUP(profile__exit), parts CLEANUP(profile__exit);
	struct picture picture = { .factor = 0.001, .count_name = "us" };

	drawn__read(&whole, "job;load 17100\njob;tick 300\n");
	CU_ASSERT_PTR_NOT_NULL(strstr(drawn__svg(&whole, NULL, picture), "load (17.1 us"));
	CU_ASSERT_PTR_NOT_NULL(strstr(drawn__svg(&whole, NULL, picture), "tick (0.3 us"));
	drawn__read(&parts, "a 0.04\nb 0.00012\n");
	CU_ASSERT_PTR_NOT_NULL(strstr(drawn__svg(&parts, NULL, (struct picture){}), "a (0.04 s"));
	CU_ASSERT_PTR_NOT_NULL(
		strstr(drawn__svg(&parts, NULL, (struct picture){}), "b (0.00012 s"));
}

TEST(negate_turns_the_change_of_two_count_text_round)
{
	struct profile profile CLEANUP(profile__exit);

	drawn__read(&profile, "top;work 100 400\ntop;rest 600 600\n");

	const char *svg = drawn__svg(&profile, NULL, (struct picture){ .negate = true });
	u32 color = drawn__fill(svg, "work");

	CU_ASSERT_PTR_NOT_NULL(strstr(svg, "work (400 samples, 40.00%; -30.00%)"));
	CU_ASSERT(color >> 16 < (color & 255));
}

TEST(a_thin_tower_does_not_make_the_picture_tall)
{
	static const struct {
		u32 weight;
		const char *min_width;
		u32 nr_drawn;
	} cases[] = { { 5, NULL, 39 }, { 5, "0.5", 100 }, { 20, NULL, 100 } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
		struct picture picture = { .min_width = cases[i].min_width, .is_static = true };
		struct profile profile CLEANUP(profile__exit);

		for (int depth = 1; depth < 100; depth++)
			outbuf__puts(&text, "deep;");
		outbuf__printf(&text, "deep %u\nwide 1000\n", cases[i].weight);
		drawn__read(&profile, outbuf__string(&text));

		const char *svg = drawn__svg(&profile, NULL, picture);

		CU_ASSERT_EQUAL(drawn__occurrences(svg, "<title>deep"), cases[i].nr_drawn);
		CU_ASSERT_EQUAL(drawn__occurrences(svg, "61 frames deeper"),
				cases[i].nr_drawn < 100);
	}
}
