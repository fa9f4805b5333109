// SPDX-License-Identifier: GPL-2.0-only
#include "script/perf_args.h"
#include "../test.h"

#define PARSE(args, line) perf_args__parse(args, (char[]){ line }, sizeof(line))

TEST(perfs_options_are_read_in_every_spelling)
{
	struct perf_args args = {};

	PARSE(&args, "perf\0--no-pager\0script\0-fia.data\0--symf=/root\0-k\0vmlinux\0--no-inl");
	CU_ASSERT_STRING_EQUAL(args.input, "a.data");
	CU_ASSERT_STRING_EQUAL(args.symfs, "/root");
	CU_ASSERT_STRING_EQUAL(args.vmlinux, "vmlinux");
	CU_ASSERT(args.no_inline && !args.may_filter && !args.unordered);
}

TEST(our_own_arguments_are_not_perfs)
{
	struct perf_args args = {};

	PARSE(&args, "perf\0script\0--dlarg\0--symfs=/x\0-s\0flame.so\0--\0--pid");
	CU_ASSERT(!args.symfs && !args.may_filter);
}

TEST(an_unknown_option_may_filter)
{
	struct perf_args args = {};

	PARSE(&args, "perf\0script\0--from-the-future");
	CU_ASSERT(args.may_filter && !args.unordered);
}
