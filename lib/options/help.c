// SPDX-License-Identifier: GPL-2.0-only
/* --help: a line for each main option, and the names of the rest. */
#include <stdio.h>

#include "options/row.h"

#define COLUMNS 80
#define INDENT 8
#define HELP_COLUMN 24

static const char *const introductions[] = {
	[OPTIONS_COMMAND] =
		"Examples:\n"
		"  perf flame --open -- ./program args     record a program and open its graph\n"
		"  perf flame -p 1234 -d 30                record a running process for 30 s\n"
		"  perf flame > out.svg                    draw perf.data\n"
		"  perf flame stacks.folded > out.svg      draw folded or perf script text\n"
		"  perf flame --diff old.svg -o diff.svg   compare perf.data with an old graph\n"
		"\n"
		"Usage: perf flame [OPTIONS] [FILE...]  or  perf flame [OPTIONS] -- COMMAND...\n"
		"\n",
	[OPTIONS_PLUGIN] = "Examples:\n"
			   "  perf script -s flame.so > out.svg\n"
			   "  perf script -s flame.so -- --reverse -o out.svg\n"
			   "  perf script --dlfilter flame.so --dlarg=--format=top | head\n"
			   "\n",
};

/* Adds @word to a line that holds @column characters. Returns the new column. */
static size_t put_wrapped(struct outbuf *out, size_t column, size_t indent, const char *word)
{
	if (column + 1 + strlen(word) >= COLUMNS) {
		outbuf__printf(out, "\n%*s", (int)indent - 1, "");
		column = indent - 1;
	}
	outbuf__printf(out, " %s", word);
	return column + 1 + strlen(word);
}

static void put_main(struct outbuf *out, const struct option_row *row)
{
	const char *argument = row->argument ?: "";
	char letter[5] = "", usage[64];

	if (row->letter)
		snprintf(letter, sizeof(letter), "-%c, ", row->letter);
	snprintf(usage, sizeof(usage), "  %s--%s %s", letter, row->name,
		 strchr(argument, '|') ? "LIST" : argument);
	outbuf__printf(out, "%-*s", HELP_COLUMN - 1, usage);
	if (row->type == OPTION_FORMAT) {
		size_t column = HELP_COLUMN - 1;

		for (const struct output_format *format = output_formats; format->name; format++)
			column = put_wrapped(out, column, HELP_COLUMN, format->name);
	} else {
		outbuf__printf(out, " %s", row->help);
	}
	outbuf__putc(out, '\n');
}

static void put_group(struct outbuf *out, const struct option_row *heading, enum options_user user)
{
	const struct option_row *row;
	bool has_main = false;
	size_t column = 0;

	for (row = heading + 1; row->name; row++) {
		if (!option_row__is_shown(row, user) || !(row->flags & OPTION_MAIN))
			continue;
		if (!has_main)
			outbuf__printf(out, "%s\n", heading->help);
		has_main = true;
		put_main(out, row);
	}
	for (row = heading + 1; row->name; row++) {
		char word[64];

		if (!option_row__is_shown(row, user) || row->flags & OPTION_MAIN)
			continue;
		if (!column) {
			column = INDENT - 1;
			outbuf__printf(out, "%-*s", INDENT - 1,
				       has_main ? "  also" : heading->help);
		}
		if (row->letter)
			snprintf(word, sizeof(word), "-%c|--%s", row->letter, row->name);
		else
			snprintf(word, sizeof(word), "--%s", row->name);
		column = put_wrapped(out, column, INDENT, word);
	}
	if (column)
		outbuf__putc(out, '\n');
}

void options__write_help(enum options_user user, struct outbuf *out)
{
	outbuf__puts(out, introductions[user]);
	for (const struct option_row *row = option_rows; row->help; row++) {
		if (row->type == OPTION_HEADING)
			put_group(out, row, user);
	}
	outbuf__printf(out, "\n'man %s' describes every option.\n",
		       user == OPTIONS_COMMAND ? "perf-flame" : "perf-script-flame");
}

void options__write_version(struct outbuf *out)
{
	outbuf__puts(out, "flame.so " FLAME_VERSION "\n");
}
