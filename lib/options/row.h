/* SPDX-License-Identifier: GPL-2.0-only */
/* A row of the option table, for the files that interpret it. */
#ifndef FLAME_OPTIONS_ROW_H
#define FLAME_OPTIONS_ROW_H

#include "options.h"

enum option_type {
	OPTION_HEADING, /* no option: ->help names the group that follows */
	OPTION_FLAG, /* bool; "--no-NAME" clears it */
	OPTION_TEXT, /* const char * */
	OPTION_LIST, /* pattern_list: the option may be repeated */
	OPTION_IDS, /* const char *: numbers and commas; repeats are joined */
	OPTION_COUNT, /* u32 */
	OPTION_PIXELS, /* u32, above 0 */
	OPTION_REAL, /* double, above 0 */
	OPTION_SHARE, /* double, in percent: from 0 up, with an optional '%' */
	OPTION_SECONDS, /* double, from a number with an optional unit */
	OPTION_RANGE, /* struct range, from two of those */
	OPTION_FORMAT,
	OPTION_ROOTS,
	OPTION_MARK_ALL,
	OPTION_PERCENT, /* another tool's --minwidth, in percent */
	OPTION_ALIAS, /* ->help is the name of the option that it stands for */
	OPTION_NEEDLESS, /* another tool's, for what we do anyway */
	OPTION_IGNORED, /* another tool's, which we warn about */
	OPTION_REFUSED, /* another tool's; ->help says what to do instead */
};

#define OPTION_MAIN 1 /* has a line of its own in --help */
#define OPTION_HIDDEN 2 /* is not in --help or completions */
#define OPTION_COMMAND 4 /* flame.so does not take it */
#define OPTION_STORED 8 /* is part of the opening view */
#define OPTION_OPTIONAL 16 /* its value may be left out, and is then empty */
#define OPTION_SAMPLES 32 /* decides what is kept of each sample: perf-flame passes it on */
#define OPTION_PERF 64 /* perf script takes it under the same name */
#define OPTION_PERIODS 256 /* is for the recording that is drawn, not for a baseline */
#define OPTION_FEW_FORMATS                                                    \
	128 /* only for formats that name it; those of the picture are so too \
	     */

struct option_row {
	const char *name;
	const char *argument; /* its name in --help, or choices between '|'; NULL if none */
	const char *help;
	size_t offset; /* in struct options */
	enum option_type type;
	u32 flags;
	char letter;
};

/* Ends with a row whose help is NULL. */
extern const struct option_row option_rows[];

/* The row with exactly that name, or NULL. */
const struct option_row *option_row__find(const char *name, size_t length);

static inline bool option_row__is_shown(const struct option_row *row, enum options_user user)
{
	return row->name && !(row->flags & OPTION_HIDDEN) &&
	       (user == OPTIONS_COMMAND || !(row->flags & OPTION_COMMAND));
}

/* Checks the value of @given and puts it in its field. */
int options__apply(struct options *options, struct given given, struct error *error);

/* Formats a string that lives as long as @options. NULL when out of memory. */
char *options__printf(struct options *options, const char *format, ...) PRINTF(2, 3);

#endif
