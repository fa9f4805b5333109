// SPDX-License-Identifier: GPL-2.0-only
/* From an option's text to its field. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "options/row.h"

#define DIGITS "0123456789"

char *options__printf(struct options *options, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		return NULL;

	char *kept = arena__string(&options->arena, text, length);

	free(text);
	return kept;
}

static int refuse(struct given given, const char *expected, struct error *error)
{
	return error__set(error, -EINVAL, "--%s takes %s, not '%s'", given.row->name, expected,
			  given.value);
}

static int parse_whole(struct given given, u32 least, u32 *field, struct error *error)
{
	char *end;
	double value = strtod(given.value, &end);

	if (end == given.value || *end || !(value >= least && value <= INT32_MAX) ||
	    value != floor(value))
		return refuse(given, least ? "a whole number above 0" : "a whole number", error);
	*field = (u32)value;
	return 0;
}

static int parse_real(struct given given, double *field, struct error *error)
{
	char *end;
	double value = strtod(given.value, &end);

	/* To flamegraph.pl, a total of 0 is none. */
	bool may_be_zero = given.row->offset == offsetof(struct options, picture.total);

	if (end == given.value || *end || !(may_be_zero ? value >= 0 : value > 0) ||
	    !isfinite(value))
		return refuse(given, "a number above 0", error);
	*field = value;
	return 0;
}

static int parse_share(struct given given, double *field, struct error *error)
{
	char *end;

	*field = strtod(given.value, &end);
	if (end == given.value || (*end && strcmp(end, "%") != 0) || *field < 0 ||
	    !isfinite(*field))
		return refuse(given, "a percentage such as 5 or 2.5%", error);
	return 0;
}

/* Reads a number and an optional unit, and steps over them. Negative if there is no such time. */
static double take_seconds(const char **text)
{
	static const struct {
		const char *suffix;
		double seconds;
	} units[] = { { "ms", 1e-3 }, { "s", 1 }, { "m", 60 }, { "h", 3600 }, { "", 1 } };
	char *end;
	double value = strtod(*text, &end);
	size_t unit = 0;

	if (end == *text)
		return -1;
	while (strncmp(end, units[unit].suffix, strlen(units[unit].suffix)) != 0)
		unit++;
	*text = end + strlen(units[unit].suffix);
	value *= units[unit].seconds;
	return value < INT32_MAX ? value : -1;
}

static int parse_seconds(struct given given, double *field, struct error *error)
{
	const char *rest = given.value;

	*field = take_seconds(&rest);
	return *field >= 1e-3 && !*rest ? 0 :
					  refuse(given, "a time such as 30, 500ms or 2m", error);
}

static int parse_range(struct given given, struct range *range, struct error *error)
{
	const char *rest = given.value;
	double from = *rest == '-' ? 0 : take_seconds(&rest), to = -1;

	if (*rest++ == '-')
		to = *rest ? take_seconds(&rest) : INT32_MAX;
	if (from < 0 || to <= from || *rest)
		return refuse(given, "two times in order, such as 1.5-4, 500ms-2m or 10-", error);
	*range = (struct range){ given.value, llround(from * 1e9), llround(to * 1e9) };
	return 0;
}

static int parse_ids(struct options *options, struct given given, const char **field,
		     struct error *error)
{
	for (const char *at = given.value;; at++) {
		size_t length = strspn(at, DIGITS);

		at += length;
		if (!length || length > 9 || (*at && *at != ','))
			return error__set(
				error, -EINVAL,
				"--%s takes ids such as 12,34, not '%s'. For a root frame per id, use --by %s",
				given.row->name, given.value, given.row->name);
		if (!*at)
			break;
	}
	*field = *field ? options__printf(options, "%s,%s", *field, given.value) : given.value;
	return *field ? 0 : -ENOMEM;
}

static int parse_format(struct options *options, struct given given, struct error *error)
{
	char names[256] = "one of";

	options->format = output_format__by_name(given.value);
	if (options->format)
		return 0;
	for (const struct output_format *format = output_formats; format->name; format++)
		snprintf(names + strlen(names), sizeof(names) - strlen(names), " %s", format->name);
	return refuse(given, names, error);
}

static bool parse_root(const char *word, struct root *root)
{
	static const char *const kinds[] = {
		[ROOT_COMM] = "comm",
		[ROOT_PID] = "pid",
		[ROOT_TID] = "tid",
	};

	for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		if (!strcmp(word, kinds[kind])) {
			*root = (struct root){ .kind = kind };
			return true;
		}
	}
	*root = (struct root){ ROOT_LABEL, word };
	return !strcmp(word, LABEL_CPU) || !strcmp(word, LABEL_FILE) ||
	       (!strncmp(word, LABEL_FIELD, strlen(LABEL_FIELD)) && word[strlen(LABEL_FIELD)]);
}

static int parse_roots(struct options *options, struct given given, struct error *error)
{
	struct view view = options->view;
	char *rest = options__printf(options, "%s", given.value);

	if (!rest)
		return -ENOMEM;
	if (!strcmp(rest, "none"))
		rest = NULL;
	for (view.nr_roots = 0; rest; view.nr_roots++) {
		if (view.nr_roots == VIEW_MAX_ROOTS)
			return error__set(error, -EINVAL, "--by takes at most %d keys",
					  VIEW_MAX_ROOTS);
		if (!parse_root(strsep(&rest, ","), &view.roots[view.nr_roots]))
			return refuse(given,
				      "none, or a list of comm, pid, tid, cpu, file and field:NAME",
				      error);
	}
	options->view = view;
	return 0;
}

int options__apply(struct options *options, struct given given, struct error *error)
{
	const struct option_row *row = given.row;
	void *field = (char *)options + row->offset;

	switch (row->type) {
	case OPTION_FLAG:
		*(bool *)field = !given.negated;
		return 0;
	case OPTION_TEXT:
		*(const char **)field = given.value;
		return 0;
	case OPTION_LIST:
		return array__push((pattern_list *)field, given.value) < 0 ? -ENOMEM : 0;
	case OPTION_IDS:
		return parse_ids(options, given, field, error);
	case OPTION_COUNT:
	case OPTION_PIXELS:
		return parse_whole(given, row->type == OPTION_PIXELS, field, error);
	case OPTION_REAL:
		return parse_real(given, field, error);
	case OPTION_SHARE:
		return parse_share(given, field, error);
	case OPTION_SECONDS:
		return parse_seconds(given, field, error);
	case OPTION_RANGE:
		return parse_range(given, field, error);
	case OPTION_FORMAT:
		return parse_format(options, given, error);
	case OPTION_ROOTS:
		return parse_roots(options, given, error);
	case OPTION_MARK_ALL:
		options->mark_kernel = options->mark_jit = true;
		return 0;
	case OPTION_IGNORED:
		if (array__push(&options->ignored, (struct ignored){ row->name, row->help }) < 0)
			return -ENOMEM;
		return 0;
	case OPTION_REFUSED:
		return error__set(error, -EINVAL, "there is no --%s: %s", row->name, row->help);
	default:
		return 0;
	}
}

bool options__by_label(const struct options *options, const char *key)
{
	for (u32 i = 0; i < options->view.nr_roots; i++) {
		const struct root *root = &options->view.roots[i];

		if (root->kind == ROOT_LABEL && !strcmp(root->label, key))
			return true;
	}
	return false;
}
