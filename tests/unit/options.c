// SPDX-License-Identifier: GPL-2.0-only
#include "options/row.h"

#include "test.h"

static struct options options;
static struct error error;

static int parse_words(enum options_user user, const char **words)
{
	static char *argv[32];
	int argc = 0;

	for (; words[argc]; argc++)
		argv[argc] = (char *)words[argc];
	options__exit(&options);
	error = (struct error){};
	return options__parse(&options, user, argc, argv, &error);
}

#define COMMAND(...) parse_words(OPTIONS_COMMAND, (const char *[]){ __VA_ARGS__, NULL })
#define PLUGIN(...) parse_words(OPTIONS_PLUGIN, (const char *[]){ __VA_ARGS__, NULL })
#define ASSERT_REFUSED(result, text) CU_ASSERT((result) == -EINVAL && strstr(error.message, text))

TEST(a_value_follows_in_any_form)
{
	CU_ASSERT_FATAL(!PLUGIN("-o", "a b", "--title=x=y", "--subtitle", "--", "-width", "900"));
	CU_ASSERT_STRING_EQUAL(options.output, "a b");
	CU_ASSERT_STRING_EQUAL(options.picture.title, "x=y");
	CU_ASSERT_STRING_EQUAL(options.picture.subtitle, "--");
	CU_ASSERT_EQUAL(options.picture.width, 900);
	CU_ASSERT_FATAL(!COMMAND("-qaF99", "-z3", "-d", "1.5m", "-p1,2", "--pid=3"));
	CU_ASSERT(options.quiet && options.command.all_cpus && options.command.duration == 90);
	CU_ASSERT_STRING_EQUAL(options.command.frequency, "99");
	CU_ASSERT_STRING_EQUAL(options.command.compression, "3");
	CU_ASSERT_STRING_EQUAL(options.command.selection.pids, "1,2,3");
}

TEST(files_and_options_mix_until_the_program)
{
	CU_ASSERT_FATAL(!COMMAND("a", "-z", "-", "--root", "-i", "b", "--", "prog", "-q"));
	CU_ASSERT_FATAL(options.command.inputs.nr == 3 && options.command.nr_program == 2);
	CU_ASSERT_STRING_EQUAL(options.command.inputs.at[1], "-");
	CU_ASSERT_STRING_EQUAL(options.command.root, "");
	CU_ASSERT_FALSE(options.quiet);
}

TEST(other_tools_options_work)
{
	CU_ASSERT_FATAL(!COMMAND("--color=java", "--count", "us", "--min-width", "2", "--random",
				 "--no-javascript", "--no-sort", "--no-inline", "--inline",
				 "--all"));
	CU_ASSERT_STRING_EQUAL(options.picture.colors, "java");
	CU_ASSERT_STRING_EQUAL(options.picture.count_name, "us");
	CU_ASSERT_STRING_EQUAL(options.picture.min_width, "2%");
	CU_ASSERT(options.picture.is_static && options.mark_kernel && options.mark_jit);
	CU_ASSERT_FALSE(options.view.no_inline);
	CU_ASSERT_EQUAL(options.ignored.nr, 1);
}

TEST(roots_are_a_list)
{
	CU_ASSERT_FATAL(!PLUGIN("--by", "cpu,tid,field:order"));
	CU_ASSERT(options.view.nr_roots == 3 && options.view.roots[1].kind == ROOT_TID);
	CU_ASSERT(options__by_label(&options, "field:order"));
	CU_ASSERT_FALSE(options__by_label(&options, LABEL_FILE));
	CU_ASSERT(!PLUGIN("--by=none") && options.view.nr_roots == 0);
	ASSERT_REFUSED(PLUGIN("--by=comm,"), "--by takes");
	ASSERT_REFUSED(PLUGIN("--by=pid,pid,pid,pid,pid,pid,pid,pid,pid"), "at most 8");
}

TEST(a_mistake_is_named_with_its_cure)
{
	ASSERT_REFUSED(COMMAND("--revrese"), "Did you mean --reverse?");
	ASSERT_REFUSED(COMMAND("--colours=io"), "Did you mean --colors?");
	ASSERT_REFUSED(COMMAND("--xyzzy"), "unknown option --xyzzy. -h");
	ASSERT_REFUSED(COMMAND("--font", "x"), "could be --fonttype or --fontsize");
	ASSERT_REFUSED(COMMAND("--title"), "needs a value");
	ASSERT_REFUSED(COMMAND("--reverse=1"), "takes no value");
	ASSERT_REFUSED(COMMAND("--width=12px"), "whole number");
	ASSERT_REFUSED(COMMAND("--factor=nan"), "above 0");
	ASSERT_REFUSED(COMMAND("--timeline=-1"), "whole number");
	ASSERT_REFUSED(COMMAND("--format=png"), "svg folded");
	ASSERT_REFUSED(COMMAND("--focus=("), "--focus");
	ASSERT_REFUSED(COMMAND("--pid"), "--by pid");
	ASSERT_REFUSED(COMMAND("--tid", "stacks.txt"), "--by tid");
	ASSERT_REFUSED(COMMAND("--"), "no program");
	ASSERT_REFUSED(PLUGIN("--symfs=/x"), "perf script");
	ASSERT_REFUSED(PLUGIN("perf.data"), "-i");
}

TEST(options_are_passed_on_as_they_were_meant)
{
	static const char words[] = "--dlarg=--event=e\0--dlarg=--no-srcline\0--dlarg=--inline";
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	CU_ASSERT_FATAL(!COMMAND("--event-filter", "e", "--reverse", "--no-srcline", "--inline"));
	options__put_dlargs(&options, true, &out);
	CU_ASSERT(out.length == sizeof(words) && !memcmp(out.data, words, sizeof(words)));
}

TEST(a_stored_view_is_a_default_and_names_no_file)
{
	static const char *const stored[][2] = {
		{ "title", "old" },    { "reverse", "" },	{ "inverted", "" },
		{ "by", "tid" },       { "colors", "no" },	{ "output", "x" },
		{ "cp", "" },	       { "nameattr", "x" },	{ "diff", "x" },
		{ "event", "cycles" }, { "weight", "latency" },
	};
	struct profile profile CLEANUP(profile__exit) = {};
	struct opening_view opening CLEANUP(opening_view__exit) = {};

	CU_ASSERT_FATAL(!profile__init(&profile));
	for (size_t i = 0; i < ARRAY_SIZE(stored); i++)
		profile__set(&profile, &profile.settings, stored[i][0], stored[i][1]);
	CU_ASSERT_FATAL(!COMMAND("--title=new", "--no-inverted", "--event=faults", "--cp", "-oy"));
	CU_ASSERT_FATAL(!opening_view__init(&opening, &options, &profile));
	CU_ASSERT(opening.picture.reverse && opening.view.roots[0].kind == ROOT_TID);
	CU_ASSERT(!opening.picture.inverted && !opening.picture.colors && !opening.view.weight);
	CU_ASSERT_PTR_NULL(opening.picture.name_attributes);
	CU_ASSERT(!options.picture.reverse && options.view.roots[0].kind == ROOT_COMM);
	CU_ASSERT_STRING_EQUAL(profile__get(&profile, &profile.settings, "title"), "new");
	/* With reverse, by and event. */
	CU_ASSERT_EQUAL(profile.settings.nr, 4);
}

TEST(the_table_is_consistent)
{
	for (const struct option_row *row = option_rows; row->help; row++) {
		if (!row->name)
			continue;
		CU_ASSERT_PTR_EQUAL(option_row__find(row->name, strlen(row->name)), row);
		for (const struct option_row *other = option_rows; other < row; other++)
			CU_ASSERT(!row->letter || other->letter != row->letter);
		if (row->type == OPTION_ALIAS)
			CU_ASSERT_PTR_NOT_NULL(option_row__find(row->help, strlen(row->help)));
		if (row->flags & OPTION_STORED && row->argument)
			CU_ASSERT_PTR_NULL(strstr(row->argument, "FILE"));
		/* These would end zsh's description early, or be expanded in it. */
		if (option_row__is_shown(row, OPTIONS_COMMAND))
			CU_ASSERT_PTR_NULL(strpbrk(row->help, "[]\"$`\\"));
	}
}
