// SPDX-License-Identifier: GPL-2.0-only
/* Stacks as bpftrace, BCC and DTrace print them. */
#include "input_helpers.h"

#define SYSCALL "    vfs_read+5\n    entry_SYSCALL_64_after_hwframe+118\n"
#define USER "    read+0x11\n    0x7f0012\n    _ZN3app3runEv+20\n"
#define FOLDED "app::run;0x7f0012;read;entry_SYSCALL_64_after_hwframe_[k];vfs_read_[k]"

TEST(bpftrace_keys_come_in_any_order)
{
	static const char *const forms[] = {
		"Attaching 1 probe...\n^C\n\n@[\n" SYSCALL ", \n" USER ", cat]: 3\n\n",
		"@x[cat, \n" USER ", \n" SYSCALL "]: 1\n@x[cat, \n" USER ", \n" SYSCALL "]: 2",
		"@[cat,\r\nread\r\n0x7f0012\r\napp::run\r\n,\r\n" SYSCALL "]: 3\r\n",
		"@[\n\tffffffff81000010 vfs_read+5\n\tffffffff81000020 entry_SYSCALL_64_after_hwframe+1\n, \n"
		"\t7f0011 read+17 (/lib/libc.so.6)\n\t7f0012 0x7f0012 ([unknown])\n\t401000 app::run+2 (/a)\n, cat]: 3\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		ASSERT_READS(forms[i], "--all", "cat;" FOLDED " 3\n");
	ASSERT_READS(
		"@[, , idle]: 5\n@[, \n [inlined] f@/a.c:2\n operator++12@/a.c:9\n, a]: 1\n@[]: 2\n",
		"--no-inline", " 2\na;operator+ 1\nidle 5\n");
}

TEST(bpftrace_maps_are_not_added_to_one_another)
{
	const char *others =
		"@start[7]: 18000000000000000000\n@start[8]: 18000000000000000000\n@n: 4\n"
		"@h[a]: \n[0]  1 |@@@|\n";
	struct outbuf text = repeated("Attaching 2 probes...\n", others, 1, "@s[\n f+1\n]: 2\n");

	CU_ASSERT(!read_file(&text, NULL) && !*partial() && folds_to("-q", "f 2\n"));
	CU_ASSERT(profile.events.nr == 1 && !profile.events.at->name);
	ASSERT_READS("@a[\n f\n]: 2\n@t[1]: 9\n@b[\n f\n]: 30\n", "-q", "f 2\n");
	CU_ASSERT(folds_to("--event=@b", "f 30\n"));
	ASSERT_REFUSES("@[\n f\n]: 10000000000000000000\n@[\n g\n]: 10000000000000000000\n",
		       "2^64");
	ASSERT_REFUSES("@[\n f\n]: \n[0]  1 |@@@|\n",
		       "line 1 opens a stack that does not end in a count");
}

TEST(bcc_names_its_threads)
{
	ASSERT_READS(
		"Sampling at 49 Hertz of all threads by user + kernel stack... Hit Ctrl-C to end.\n^C\n" SYSCALL
		"    --\n" USER "    -                my cat (7)\n        3\n\n"
		"    -                idle (0)\n        2\n\nWARNING: 1 stack traces could not be displayed.\n",
		"--all", "idle 2\nmy_cat;" FOLDED " 3\n");
	ASSERT_READS("  b'f'\n  List`1::Add\n    b'dd' [12]\n    4\n\nDetaching...\n", "--by=pid",
		     "dd-12;List`1::Add;f 4\n");
	ASSERT_READS(
		"Tracing blocked time (us) by kernel off-CPU and waker stack for 5 secs.\n\n"
		"    waker:           kworker/0 5\n    ffffffff81000010 kthread\n    ffffffff81000020 wake\n"
		"    --               --\n    schedule\n    -\n    main\n    target:          dd 7\n        90\n",
		"-q", "dd;main;schedule;--;wake;kthread;kworker/0 90\n");
	CU_ASSERT_STRING_EQUAL(profile__get(&profile, &profile.settings, "countname"), "us");
}

#define DTRACE                                                 \
	"dtrace: description 'profile-99 ' matched 2 probes\n" \
	"CPU     ID                    FUNCTION:NAME\n  8  35077                        :tick-60s \n\n"
#define IN "              "

TEST(dtrace_has_keys_and_several_stacks)
{
	ASSERT_READS(DTRACE "\n" IN "zfs`write+0x1\n\n" IN "a`_ZN1a1fEi+0x2\n" IN "0x4010\n" IN
			    "  3\n"
			    "\n" IN "unix`0xfb80\n\n" IN "  1\n\n" IN " 12\n",
		     "-q", " 12\n0x4010;a`a::f;zfs`write 3\nunix`0xfb80 1\n");
	ASSERT_READS(DTRACE "  sched                5\n  bash   \n" IN "bash`main+0x1\n" IN "  2\n"
			    "    812\n" IN "a`f\n" IN "  4\n",
		     "-q", "812;a`f 4\nbash;bash`main 2\nsched 5\n");
	CU_ASSERT(!read_text(DTRACE) && !profile.totals.nr);
	CU_ASSERT(!read_text("Attaching 1 probe...\n") && !profile.totals.nr);
}

TEST(a_stack_without_its_count_is_left_out_and_named)
{
	static const char *const cases[][2] = {
		{ "@[\n fn\n]: 2\n", "@[\n g\n h\n, x]: " },
		{ "  fn\n    2\n\n", "  g\n  h\n" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct outbuf text CLEANUP(outbuf__exit) =
			repeated(cases[i][0], cases[i][1], 1, "");

		for (size_t size = strlen(cases[i][0]) + 3; size <= text.length; size++)
			CU_ASSERT(!read_bytes(text.data, size) &&
				  strstr(partial(), "line 4 opens") && folds_to("-q", "fn 2\n"));
	}
	CU_ASSERT(!read_text("  fn\n    2\n\n  g\nnoise\n  h\n    3\n\n  fn\n    4\n") &&
		  *partial() && folds_to("-q", "fn 6\n"));
	CU_ASSERT(!read_text("@[\n fn\n]: 2\n g\n]: 3\n") && strstr(partial(), "line 5"));

	static const char hole[] = "@[\n fn\n]: 2\n@[\n \0\0g\n]: 3\n";

	CU_ASSERT(!read_bytes(hole, sizeof(hole) - 1) && *partial() && folds_to("-q", "fn 2\n"));

	struct outbuf deep = repeated("@[\n", " fn\n", INPUT_MAX_DEPTH + 1, "]: 1\n");

	CU_ASSERT(read_file(&deep, NULL) == -EFBIG && strstr(error.message, "deeper"));
}

TEST(perfs_bare_addresses_are_no_counts)
{
	ASSERT_READS("    7 cycles: \n\t          401160\n\n", "--by=none", "[unknown] 1\n");
}
