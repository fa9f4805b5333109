// SPDX-License-Identifier: GPL-2.0-only
/* From arguments to rows. getopt is not used, since inside perf its state is not ours. */
#include <ctype.h>
#include <limits.h>
#include <time.h>

#include "options/row.h"
#include "profile/change.h"

#define YEAR_2000 946684800
#define ALL_FIELDS_LATER \
	(400 * 86400 + 13 * 3600 + 61) /* seconds that change every part of a date */

#define LONGEST_NAME 32

struct parser {
	struct options *options;
	char **argv;
	int argc, next;
	struct error *error;
};

/* The edits, a swap of neighbours among them, that turn @word into @name. */
static size_t distance(const char *word, size_t length, const char *name)
{
	size_t name_length = strlen(name);
	u8 cost[LONGEST_NAME + 1][LONGEST_NAME + 1];

	if (length > LONGEST_NAME || name_length > LONGEST_NAME)
		return LONGEST_NAME;
	for (size_t i = 0; i <= length; i++) {
		for (size_t j = 0; j <= name_length; j++) {
			size_t best = i + j;

			if (i && j) {
				size_t gap = cost[i - 1][j] < cost[i][j - 1] ? cost[i - 1][j] :
									       cost[i][j - 1];

				best = cost[i - 1][j - 1] + (word[i - 1] != name[j - 1]);
				if (gap + 1 < best)
					best = gap + 1;
			}
			if (i > 1 && j > 1 && word[i - 1] == name[j - 2] &&
			    word[i - 2] == name[j - 1] && cost[i - 2][j - 2] + 1U < best)
				best = cost[i - 2][j - 2] + 1;
			cost[i][j] = best;
		}
	}
	return cost[length][name_length];
}

static int refuse_unknown(struct parser *parser, const char *word, int length)
{
	const char *nearest = NULL;
	size_t least = 2 + length / 4;

	for (const struct option_row *row = option_rows; row->help; row++) {
		if (!option_row__is_shown(row, parser->options->user))
			continue;

		size_t edits = distance(word, length, row->name);

		if (edits < least) {
			least = edits;
			nearest = row->name;
		}
	}
	if (nearest)
		return error__set(parser->error, -EINVAL,
				  "unknown option --%.*s. Did you mean --%s?", length, word,
				  nearest);
	return error__set(parser->error, -EINVAL, "unknown option --%.*s. -h lists the options",
			  length, word);
}

/* The flag that @word turns off: "no-reverse" for --reverse, "inline" for --no-inline. */
static const struct option_row *find_opposite(const char *word, size_t length)
{
	for (const struct option_row *row = option_rows; row->help; row++) {
		if (row->type != OPTION_FLAG)
			continue;

		bool negative = !strncmp(row->name, "no-", 3);
		const char *stem = negative ? row->name + 3 : row->name;
		size_t skip = negative ? 0 : 3;

		if (length == strlen(stem) + skip && !strncmp(word, "no-", skip) &&
		    !strncmp(word + skip, stem, length - skip))
			return row;
	}
	return NULL;
}

static int find_long(struct parser *parser, const char *word, int length, struct given *given)
{
	given->row = option_row__find(word, length);
	if (given->row)
		return 0;
	given->row = find_opposite(word, length);
	given->negated = given->row;
	if (given->row)
		return 0;
	for (const struct option_row *row = option_rows; row->help && length; row++) {
		if (!option_row__is_shown(row, parser->options->user) ||
		    strncmp(row->name, word, length) != 0)
			continue;
		if (given->row)
			return error__set(parser->error, -EINVAL, "--%.*s could be --%s or --%s",
					  length, word, given->row->name, row->name);
		given->row = row;
	}
	return given->row ? 0 : refuse_unknown(parser, word, length);
}

static int refuse_in_plugin(const struct option_row *row, struct error *error)
{
	if (row->type == OPTION_IDS)
		return error__set(
			error, -EINVAL,
			"give --%s to perf script itself; for a root frame per id, use --by %s",
			row->name, row->name);
	return error__set(error, -EINVAL, "--%s is an option of %s, not of flame.so", row->name,
			  row->flags & OPTION_PERF ? "perf script" : "perf flame");
}

/* Takes @given, with the next argument as its value if it needs one. */
static int take(struct parser *parser, struct given given)
{
	struct options *options = parser->options;
	const struct option_row *row = given.row;

	if (row->type == OPTION_ALIAS)
		given.row = row = option_row__find(row->help, strlen(row->help));
	if (row->flags & OPTION_COMMAND && options->user == OPTIONS_PLUGIN)
		return refuse_in_plugin(row, parser->error);
	if (given.value && !row->argument)
		return error__set(parser->error, -EINVAL, "--%s takes no value", row->name);
	if (!given.value && row->argument) {
		const char *next = parser->next < parser->argc ? parser->argv[parser->next] : NULL;
		bool is_number = next && *next && !next[strspn(next, "0123456789")];

		if (row->letter == 'i' && (!next || (next[0] == '-' && next[1])))
			return error__set(
				parser->error, -EINVAL,
				"--input (-i) needs a file. To draw downwards, use --inverted");
		/* A bare --pid is the collapsers', and gets its own advice. */
		if ((row->flags & OPTION_OPTIONAL && !is_number) ||
		    (row->type == OPTION_IDS && !next))
			given.value = "";
		else if (next)
			given.value = parser->argv[parser->next++];
		else
			return error__set(parser->error, -EINVAL, "--%s needs a value: %s",
					  row->name, row->argument);
	}
	if (row->type == OPTION_PERCENT) {
		given.row = option_row__find("minwidth", strlen("minwidth"));
		given.value = options__printf(options, "%s%%", given.value);
		if (!given.value)
			return -ENOMEM;
	}
	/* Roots that were asked for stay under --base and --skip-after. */
	options->filter.keep_threads |= row->type == OPTION_ROOTS;
	if (array__push(&options->given, given) < 0)
		return -ENOMEM;
	return options__apply(options, given, parser->error);
}

static int parse_long(struct parser *parser, const char *word)
{
	int length = (int)strcspn(word, "=");
	struct given given = { .value = word[length] ? word + length + 1 : NULL };
	int err = find_long(parser, word, length, &given);

	return err ? err : take(parser, given);
}

static int parse_letters(struct parser *parser, const char *letters)
{
	for (const char *at = letters; *at; at++) {
		const struct option_row *row = option_rows;

		while (row->help && row->letter != *at)
			row++;
		if (!row->help)
			return error__set(parser->error, -EINVAL,
					  "unknown option -%c. -h lists the options", *at);

		struct given given = { .row = row };

		bool more_letters = row->flags & OPTION_OPTIONAL && isalpha((u8)at[1]);

		if (row->argument && at[1])
			given.value = more_letters ? "" : at + 1 + (at[1] == '=');

		int err = take(parser, given);

		if (err || (row->argument && !more_letters))
			return err;
	}
	return 0;
}

static int parse_argument(struct parser *parser, const char *word)
{
	struct options *options = parser->options;

	if (word[0] != '-' || !word[1]) {
		if (options->user == OPTIONS_PLUGIN)
			return error__set(
				parser->error, -EINVAL,
				"'%s' is not an option. Give a recording to perf script with -i",
				word);
		return array__push(&options->command.inputs, word) < 0 ? -ENOMEM : 0;
	}
	if (word[1] == '-')
		return parse_long(parser, word + 2);
	/* flamegraph.pl takes long options after one dash, too. */
	if (option_row__find(word + 1, strcspn(word + 1, "=")))
		return parse_long(parser, word + 1);
	return parse_letters(parser, word + 1);
}

bool options__takes_value(const char *word)
{
	for (const struct option_row *row = option_rows; row->help; row++) {
		bool is_long = row->name && !strncmp(word, "--", 2) && !strcmp(word + 2, row->name);
		bool is_short = row->letter && !strcmp(word, (char[]){ '-', row->letter, 0 });

		if (is_long || is_short)
			return row->argument;
	}
	return false;
}

/* Whether strftime() makes another name of @pattern so many @seconds after a new year. */
static bool name_changes(const char *pattern, double seconds)
{
	char names[2][PATH_MAX] = {};

	for (int i = 0; i < 2; i++) {
		time_t time = YEAR_2000 + (time_t)(i * seconds);

		strftime(names[i], PATH_MAX, pattern, gmtime_r(&time, &(struct tm){}));
	}
	return strcmp(names[0], names[1]);
}

static int check_periods(struct options *options, struct error *error)
{
	const char *output = options->output;

	if (options->when_cpu && !options->last)
		return error__set(error, -EINVAL,
				  "--when-cpu needs --last, the time that a result holds");
	if (options->then && options->user == OPTIONS_PLUGIN && (!output || !strcmp(output, "-")))
		return error__set(error, -EINVAL, "--then needs a file: add --output FILE");
	if (options->range.text && options__are_periodic(options))
		return error__set(
			error, -EINVAL,
			"--range does not go with --every or --last: each result has a start of its own");
	if (options->when_cpu && !options->then && output && strcmp(output, "-") != 0 &&
	    !name_changes(output, ALL_FIELDS_LATER))
		return error__set(
			error, -EINVAL,
			"episodes would replace each other in %s: put a time in the name, such as %%T",
			output);
	if (!options->every || !output || !name_changes(output, ALL_FIELDS_LATER))
		return 0;
	options->by_period = true;
	if (name_changes(output, options->every))
		return 0;
	return error__set(error, -EINVAL,
			  "periods of %g s would get the same name of %s, and replace each other",
			  options->every, output);
}

int options__parse(struct options *options, enum options_user user, int argc, char **argv,
		   struct error *error)
{
	struct parser parser = { options, argv, argc, 0, error };

	*options = (struct options){
		.user = user,
		.view = { .roots = { { .kind = ROOT_COMM } }, .nr_roots = 1 },
		.fail_above = -1,
		.timeline = TIMELINE_DEFAULT_BUDGET,
	};
	while (parser.next < argc) {
		const char *word = argv[parser.next++];

		if (strcmp(word, "--") != 0) {
			int err = parse_argument(&parser, word);

			if (err)
				return err;
		} else if (user == OPTIONS_COMMAND) {
			if (parser.next == argc)
				return error__set(error, -EINVAL, "no program follows --");
			options->command.program = argv + parser.next;
			options->command.nr_program = argc - parser.next;
			break;
		}
	}
	if (options->output && !*options->output)
		return error__set(error, -EINVAL, "--output needs the name of a file");
	if (options->fail_above >= 0 && !options->diff.baselines.nr)
		return error__set(error, -EINVAL, "--fail-above needs a baseline: add --diff FILE");
	if (options->diff.baselines.nr > MAX_RUNS)
		return error__set(error, -EINVAL, "--diff may be given at most %d times", MAX_RUNS);
	options->off_cpu |= options->wakers;
	/* A comparison strips both its sides itself, before it matches them. */
	if (options->diff.strip_hex && !options->diff.baselines.nr &&
	    array__push(&options->filter.rename, STRIP_HEX_RULE) < 0)
		return -ENOMEM;
	return check_periods(options, error)			?:
		       picture__check(&options->picture, error) ?:
		       filter__check(&options->filter, error)	?:
		       annotation__check(&options->annotation, error);
}

void options__put_dlargs(const struct options *options, bool with_periods, struct outbuf *out)
{
	array__for_each(given, &options->given) {
		const char *name = given->row->name, *no = "";

		if (!(given->row->flags & OPTION_SAMPLES) ||
		    (given->row->flags & OPTION_PERIODS && !with_periods))
			continue;
		if (given->negated && !strncmp(name, "no-", 3))
			name += 3;
		else if (given->negated)
			no = "no-";
		outbuf__printf(out, "--dlarg=--%s%s%s%s", no, name, given->value ? "=" : "",
			       given->value ?: "");
		outbuf__putc(out, '\0');
	}
}

void options__exit(struct options *options)
{
	for (const struct option_row *row = option_rows; row->help; row++) {
		if (row->type == OPTION_LIST)
			array__exit((pattern_list *)((char *)options + row->offset));
	}
	array__exit(&options->ignored);
	array__exit(&options->given);
	arena__exit(&options->arena);
}
