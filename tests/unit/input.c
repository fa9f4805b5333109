// SPDX-License-Identifier: GPL-2.0-only
#include "input_helpers.h"

TEST(an_empty_stack_does_not_make_folded_text_perfs)
{
	ASSERT_READS(" 5\na 1\n", "--weight=samples", " 5\na 1\n");
	ASSERT_READS(" 5\n", "--weight=samples", " 5\n");
}

TEST(folded_text_reads_as_people_save_it)
{
	static const char *const forms[] = {
		"main;Thread 1 40\nmain;b 2\n",
		"main;b 2\nmain;Thread 1 40",
		"\357\273\277main;Thread 1 40\r\n\r\nmain;b 2\r\n",
		"main;Thread 1 40\rmain;b 2\r",
		"# made by hand\n\n  main;Thread 1\t40  \nmain;b   2.000\n\n",
		"main;Thread 1 3e+01\nmain;b; 2\nmain;Thread 1 10\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		ASSERT_READS(forms[i], "-q", "main;Thread 1 40\nmain;b 2\n");
	ASSERT_READS("# pid 1234\n#w;a 3\n#note\n# w;a 5\n<svg::b> 1\n", "-q",
		     "#w;a 3\n<svg::b> 1\n");
	ASSERT_READS("a;b_[k];c_[j];d_[x] 1\n", "-q", "a;b;c;d_[x] 1\n");
	ASSERT_READS("a;b_[k];c_[j] 1\n", "--all", "a;b_[k];c_[j] 1\n");
	ASSERT_READS("a;b_[i];c 1\n", "--no-inline", "a;c 1\n");
}

TEST(counts_are_exact)
{
	ASSERT_READS("a 1\nb 0.1\nb 0.2\nc .125\n", "-q", "a 1\nb 0.3\nc 0.125\n");
	ASSERT_READS("a 18446744073709551615\n", "-q", "a 18446744073709551615\n");
	/* Decimals give way to a sum that needs the room. */
	ASSERT_READS("a 0.123456789\nb 1e15\n", "-q", "a 0.1235\nb 1000000000000000\n");
	CU_ASSERT_EQUAL(read_text("a 18446744073709551615\nb 1\n"), -EFBIG);
	CU_ASSERT(strstr(error.message, "line 2") != NULL);
}

TEST(two_counts_compare_only_if_every_line_has_them)
{
	ASSERT_READS("a;b 1 2\nc 30 0\na;b 1 2.5\n", "-q", "a;b 2 4.5\nc 30 0\n");
	CU_ASSERT_STRING_EQUAL(profile__text(&profile, profile.notices.at[0].kind), "two-counts");
	ASSERT_READS("a;b 1 2\n", "-q", "a;b 1 2\n");
	CU_ASSERT(profile.totals.nr == 1 && !profile.notices.nr);
	ASSERT_READS("a 1 2\na 1 2\na;7 4\n", "-q", "a 1 4\na;7 4\n");
}

TEST(the_order_of_lines_can_be_kept)
{
	const char *text = "b 1 5\na 2\nb 1 7\n";

	CU_ASSERT_FATAL(!read_input((struct input){
		.fd = -1, .start = text, .start_size = strlen(text), .keep_order = true }));
	CU_ASSERT_FATAL(profile.timeline.untimed && profile.timeline.entries.nr == 3);

	const struct timeline_entry *entries = profile.timeline.entries.at;

	CU_ASSERT(entries[0].weight == 5 && entries[1].weight == 2 && entries[2].weight == 7);
	CU_ASSERT_EQUAL(entries[0].total, entries[2].total);
}

TEST(a_bad_line_is_named_and_the_rest_is_kept)
{
	CU_ASSERT(!read_text("a 1\na;b 1,234\nc 2\nd -1\ne\n") && folds_to("-q", "a 1\nc 2\n"));
	CU_ASSERT(strstr(partial(), "in: line 2 ") && strstr(partial(), "lines 4, 5"));
	CU_ASSERT(read_text("Dear all,\n") == -EINVAL && strstr(error.message, "line 1 "));
	CU_ASSERT(read_text("<?xml version=\"1.0\"?><svg/>") == -ENOENT);
	CU_ASSERT(!read_text("a 1 1.0: 5 cycles:\n\t10 f (/x)\nnoise\n\t20 g (/x)\n\n"
			     "a 1 2.0: 7 cycles:\n\t10 f (/x)\n\nnoise\n\t30 h (/x)\n"));
	CU_ASSERT(folds_to("-q", "a;f 7\n") && strstr(partial(), "line 3 ") &&
		  strstr(partial(), "line 9"));
}

#define FRAMES "\t    1160 inner+0x20 (/bin/app)\n\t    1044 main+0x4 (/bin/app)\n\n"

TEST(perf_text_has_many_shapes)
{
	ASSERT_READS("app 7 [001] 2.5:     250 cpu-clock: \n" FRAMES, "--by=tid",
		     "app-?/7;main;inner 250\n");
	ASSERT_READS("app 6/7 2.500000001: cycles:u:\n" FRAMES, "--by=tid",
		     "app-6/7;main;inner 1\n");
	CU_ASSERT_EQUAL(profile.timeline.entries.at[0].time, 2500000001);
	ASSERT_READS("app 7 [001] U     2026-01-02 03:04:05.678901 2.5: c:\n" FRAMES " insn: 90\n",
		     "--by=tid", "app-?/7;main;inner 1\n");
	ASSERT_READS("V8 Worker 25607 cycles:\n" FRAMES, "-q", "V8_Worker;main;inner 1\n");
	ASSERT_READS("app     7        250 cycles:\n" FRAMES, "-q", "app;main;inner 250\n");
	ASSERT_READS("app 7\n" FRAMES "app 7\n" FRAMES, "-q", "app;main;inner 2\n");
	ASSERT_READS("\n" FRAMES "\n" FRAMES, "-q", "main;inner 2\n");
	ASSERT_READS("app 7 [0001] 2.5: kmem:kmalloc: bytes=8 order 3\n" FRAMES, "-q",
		     "app;main;inner 1\n");
	ASSERT_READS("      dd 7 2.5:    9 cycles:            401160 inner+0x20 (/bin/dd)\n"
		     "      dd 7 2.6:    9 cycles:  ffffffff81000010 read ([kernel.kallsyms])\n",
		     "--all", "dd;inner 9\ndd;read_[k] 9\n");
	ASSERT_READS(
		"app 7 2.5: 9 cycles:\r\n        1160 inner (/a)\r\n        1044 main (/a)\r\n",
		"-q", "app;main;inner 9\n");
	ASSERT_READS(
		"# hostname : box\n#\napp 7 2.4: PERF_RECORD_COMM exec: app:7/7\n"
		"app 7 2.5: 9 cycles:\n\t1160 inner\n  a.c:3 (inlined)\n\t1160 main (/a)\n  a.c:9\n",
		"--no-inline", "app;main 9\n");
	CU_ASSERT(folds_to("--srcline", "app;main:a.c:9;inner:a.c:3 9\n"));
	CU_ASSERT_STRING_EQUAL(profile__get(&profile, &profile.facts, FACT_HOST), "box");
}

TEST(perf_text_keeps_names_whole)
{
	ASSERT_READS(
		"Worker 1 7 1.0: 1 c:\n" FRAMES "7 7 1.0: 1 c:\n" FRAMES "#w 7 1.0: 1 c:\n" FRAMES
		"a;b 7 1.0: 1 c:\n" FRAMES "[NET 0] 7 [001] 1.0: 1 c:\n" FRAMES
		"sshd: x 7 1.0: 1 c:\n" FRAMES,
		"-q",
		"#w;main;inner 1\n7;main;inner 1\nWorker_1;main;inner 1\n[NET_0];main;inner 1\n"
		"a:b;main;inner 1\nsshd:_x;main;inner 1\n");
	ASSERT_READS("a 1 1.0: 1 c:\n"
		     "\t1 pool<void (int)>::operator()+0x1 (/my (old)/libx.so (deleted))\n"
		     "\t2 call<void (int)> (int)\n"
		     "\t3 _ZN3app3run17h0123456789abcdefE+0x3 (/a)\n"
		     "\t4 [unknown] (/lib/libc.so.6)\n"
		     "\t5 JS:*f /a.js:1 (/tmp/perf-1.map)\n"
		     "\tffffffffc0000010 xfs_read+0x1 ([xfs])\n"
		     "\t6 [unknown] ([unknown])\n",
		     "--all",
		     "a;[unknown];xfs_read_[k];f /a.js:1_[j];[libc.so.6];app::run;"
		     "call<void (int)> (int);pool<void (int)>::operator() 1\n");
}

TEST(perf_text_adds_only_like_events)
{
	ASSERT_READS("a 1 1.0: 1 cpu_atom/cycles/:\n" FRAMES "a 1 1.1: 50 faults:\n" FRAMES
		     "a 1 1.2: 8 cpu_core/cycles/:\n" FRAMES,
		     "--event=cycles", "a;main;inner 9\n");
	CU_ASSERT(folds_to("--event=faults", "a;main;inner 50\n"));
}

/* The reader reuses the last line's callers: no order or cut into blocks may confuse it. */
TEST(random_folded_text_keeps_each_weight)
{
	static const char *const names[] = { "a", "ab", "a b" };
	struct outbuf text = { .fd = OUTBUF_MEMORY };
	u64 seed = 1, weights[4 * 4 * 4 * 4] = {};

	for (int line = 0; line < 50000; line++) {
		u32 key = 0, weight = 1 + test__random(&seed, 9);

		for (u32 left = 1 + test__random(&seed, 4); left--;) {
			u32 name = test__random(&seed, 3);

			key = key * 4 + name + 1;
			outbuf__printf(&text, "%s%c", names[name], left ? ';' : ' ');
		}
		outbuf__printf(&text, "%u\n", weight);
		weights[key] += weight;
	}
	CU_ASSERT_FATAL(!read_file(&text, NULL));
	CU_ASSERT_EQUAL(profile.totals.nr, 3 + 9 + 27 + 81);
	array__for_each(total, &profile.totals) {
		u32 key = 0, scale = 1;

		for (stack_id id = total->stack; id;
		     id = profile.stacks.at[id].parent, scale *= 4) {
			frame_id frame = profile.locations.at[profile.stacks.at[id].location].frame;
			string_id name =
				profile.functions.at[profile.frames.at[frame].function].name;

			key += scale * profile.strings.at[name].length;
		}
		CU_ASSERT_EQUAL(total->weight, weights[key]);
	}
}

TEST(limits_are_refused_by_name)
{
	struct outbuf text = repeated("", "f;", INPUT_MAX_DEPTH - 1, "f 1\n");

	CU_ASSERT(!read_file(&text, NULL) && profile.stacks.nr == INPUT_MAX_DEPTH + 1);
	text = repeated("", "f;", INPUT_MAX_DEPTH, "f 1\n");
	CU_ASSERT(read_file(&text, NULL) == -EFBIG && strstr(error.message, "line 1 has a stack"));
	text = repeated("a 1 1.0: c:\n", "\t1 f\n", INPUT_MAX_DEPTH + 1, "");
	CU_ASSERT(read_file(&text, NULL) == -EFBIG && strstr(error.message, "deeper"));
	text = repeated("a 1\n", "0123456789abcdef", INPUT_MAX_LINE / 15, " 1\n");
	CU_ASSERT(read_file(&text, NULL) == -EFBIG && strstr(error.message, "line 2 is longer"));
}

static bool only_one_block(const struct input *input UNUSED, u64 bytes)
{
	return !bytes;
}

TEST(stopping_keeps_whole_lines)
{
	struct outbuf text = repeated("", "a 1000000\n", 50000, "");

	CU_ASSERT_FATAL(!read_file(&text, only_one_block) && profile.totals.nr == 1);
	CU_ASSERT(profile.totals.at[0].weight % 1000000 == 0 && strstr(partial(), "interrupted"));
}
