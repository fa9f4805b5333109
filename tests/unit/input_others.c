// SPDX-License-Identifier: GPL-2.0-only
/* Text as other tools write it, text that is cut, and files that are not read. */
#include "input/frame_name.h"
#include "input_helpers.h"
#include "profile/rebuild.h"
#include "profile/spelling.h"

TEST(folded_names_are_spelled_one_way)
{
	static const char php[] = "index;class@anonymous\0/app/Box:9::open 3\nindex;run 2\n";
	static const char hole[] = "a 1\nb\0\0\0\0c 2\n";

	ASSERT_READS("run_[j];add_[0] 10\nrun_[j];add_[1] 20\nrun_[j];add_[j] 30\n", "--all",
		     "run_[j];add_[j] 60\n");
	ASSERT_READS("top; mid 5\ntop;mid 5\ntop ;\tmid_[k] ;x 1\n", "-q",
		     "top;mid 10\ntop;mid;x 1\n");
	ASSERT_READS("a 0.04\nb 0.04\na 0.001\n", "-q", "a 0.041\nb 0.04\n");
	CU_ASSERT(!read_bytes(php, sizeof(php) - 1) && !*partial() &&
		  folds_to("-q",
			   "index;class@anonymous\357\277\275/app/Box:9::open 3\nindex;run 2\n"));
	CU_ASSERT(!read_bytes(hole, sizeof(hole) - 1) && strstr(partial(), "line 2 is not text"));
}

TEST(perf_text_spells_jit_names_as_a_recording_does)
{
	ASSERT_READS("java 1 1.0: 1 c:\n"
		     "\t1 ptr::operator->+0x1 (/tmp/perf-1.map)\n"
		     "\t2 outer->middle->inner+0x2 (/tmp/perf-1.map)\n"
		     "\t3 Lshop/Cart;::total+0x3 (/tmp/perf-1.map)\n"
		     "\t4 Link->next (/bin/java)\n\n",
		     "-q",
		     "java;Link->next;shop/Cart:::total;outer;middle;inner;ptr::operator-> 1\n");
	CU_ASSERT(folds_to("--no-inline",
			   "java;Link->next;shop/Cart:::total;outer;ptr::operator-> 1\n"));
}

TEST(a_thread_without_a_name_is_no_root_frame)
{
	ASSERT_READS(" 7 1.0: 1 c:\n\t1 f (/a)\n\n", "-q", "f 1\n");
	CU_ASSERT(folds_to("--by=tid", "-?/7;f 1\n"));
}

TEST(perf_text_may_lose_its_indentation)
{
	ASSERT_READS("dd 7 1.0: 3 c:\n10 JS: f (/a)\n20 main (/a)\n\ndd 7 2.0: 4 c:\n 20 main\n",
		     "-q", "dd;main 4\ndd;main;JS: f 3\n");
	ASSERT_READS("dd 7\n10 leaf (/a)\n20 main (/a)\n\ndd 7\n20 main (/a)\n\n", "-q",
		     "dd;main 1\ndd;main;leaf 1\n");
}

#define IN_KERNEL(time, cookie)                                                    \
	"pwd 7 " time ": 5 cycles:\n\tffffffff81000010 read ([kernel.kallsyms])\n" \
	"\t       " cookie " (cookie) ([unknown])\n\n"

TEST(deferred_call_chains_join_their_samples)
{
	ASSERT_READS(
		IN_KERNEL("1.0", "b06") IN_KERNEL("1.1", "c01") IN_KERNEL(
			"1.2",
			"b06") "pwd 7 1.3: DEFERRED CALLCHAIN [cookie: b06]\n\t10 f (/a)\n\t20 main (/a)\n\n",
		"-q", "pwd;main;f;read 10\npwd;read 5\n");
	CU_ASSERT(profile.events.nr == 1 && profile.timeline.entries.nr == 3);
	CU_ASSERT(has_notice("deferred") && profile.notices.at->part == 1 &&
		  profile.notices.at->whole == 3);
}

TEST(perf_text_that_is_cut_invents_no_stack)
{
	const char *text = "app 1 1.0: 1 e:\n\t10 leaf (/a)\n\t20 main (/a)\n\n"
			   "app 1 2.0: 1 e:\n\t10 leaf (/a)\n\t20 main (/a)\n\n";
	size_t whole = strlen(text);

	for (size_t size = whole / 2 + 1; size < whole - 2; size++)
		CU_ASSERT(!read_bytes(text, size) && *partial() &&
			  folds_to("-q", "app;main;leaf 1\n"));
	/* An editor may take the last line breaks away. */
	for (size_t size = whole - 2; size <= whole; size++)
		CU_ASSERT(!read_bytes(text, size) && !*partial() && !profile.notices.nr &&
			  folds_to("-q", "app;main;leaf 2\n"));
	ASSERT_READS("a 1 1.0: 1 e:\n\t1 f (/a)\n\na 1 2.0: 1 e:\n\t2 g (/a)\n", "-q",
		     "a;f 1\na;g 1\n");
	CU_ASSERT(has_notice("last-sample"));
	ASSERT_REFUSES("a 1 1.0: 1 e:\n\t1 f (/a)\n\t2 ma", "cut short");
	CU_ASSERT(!read_text("a 1 1.0: 1 e:    401160 f (/a)\na 1 2.0: 1 e:    401160 f (/") &&
		  *partial());
}

TEST(kinds_that_are_not_read_are_named)
{
	static const char *const cases[][2] = {
		{ "version: 1\nevents: Ir\nfl=a.c\nfn=main\n3 20\n4 30\n", "callgrind" },
		{ "Analysis of sampling a (pid 1) every 1 millisecond\nVersion: 0\n",
		  "macOS sample" },
		{ "Call graph:\r\n    10 Thread_1\r\n", "inferno-collapse-sample" },
		{ "2026-01-02 03:04:05\nFull thread dump OpenJDK 17\n", "stackcollapse-jstack" },
		{ "# Samples: 4 of event 'c'\n# Event count (approx.): 9\n4 a;b\n", "perf report" },
		{ "goroutine profile: total 4\n", "pprof -proto" },
	};
	struct outbuf noise = { .fd = OUTBUF_MEMORY };
	u64 seed = 1;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		ASSERT_REFUSES(cases[i][0], cases[i][1]);
	CU_ASSERT(read_bytes("FLR\0\0\2 1\n", 9) == -EINVAL && strstr(error.message, "jfrconv"));
	ASSERT_READS("FLR;a 1\nevents: 2\n", "-q", "FLR;a 1\nevents: 2\n");
	while (noise.length < 1000000)
		outbuf__putc(&noise, (char)test__random(&seed, 256));
	CU_ASSERT(read_file(&noise, NULL) == -EINVAL && strstr(error.message, "is not text, nor"));
}

TEST(the_names_of_an_earlier_release_get_todays_spelling)
{
	static const char *const names[] = { "top ", " add_[1]", "Lshop/Cart;::total", "a->b",
					     "JS:~f /a.js:1:2" };
	int stack = 0;

	CU_ASSERT_FATAL(!read_text(""));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int location =
			i < 2 || i == 4 ?
				profile__named_location(&profile, names[i], IMAGE_USER, false) :
				frame_name__source_location(&profile, names[i], "/tmp/perf-1.map",
							    0, IMAGE_JIT);

		stack = profile__stack(&profile, stack, location);
	}
	profile__add(&profile, (struct total){ .stack = stack, .count = 1, .weight = 1 });
	for (int times = 0; times < 2; times++)
		CU_ASSERT(!spelling__update(&profile) && !profile__rebuild(&profile) &&
			  folds_to("-q", "top;add;shop/Cart:::total;a;b;f /a.js:1:2 1\n"));
}
