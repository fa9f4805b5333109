// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/line.h"

#include <ctype.h>

/* perf pads these to a width, which tells them from other numbers. */
#define PERIOD_WIDTH 10
#define ADDRESS_WIDTH 16

/* "12.345678:" */
static bool parse_time(struct span word, u64 *time)
{
	const char *point = memchr(word.start, '.', span__length(word));
	u64 seconds, fraction;

	if (!point || word.end - point > 11 ||
	    !span__to_number((struct span){ word.start, point }, &seconds) ||
	    !span__to_number((struct span){ point + 1, word.end - 1 }, &fraction))
		return false;
	for (long digits = word.end - point - 2; digits < 9; digits++)
		fraction *= 10;
	*time = seconds * 1000000000 + fraction;
	return true;
}

static bool parse_id(struct span word, s32 *id)
{
	u64 number = -1;

	if (!span__is(word, "-1") && !span__is(word, "-01") &&
	    (!span__to_number(word, &number) || number > INT32_MAX))
		return false;
	*id = (s32)number;
	return true;
}

static bool parse_cpu(struct span word, s32 *cpu)
{
	return span__length(word) > 4 && *word.start == '[' && word.end[-1] == ']' &&
	       parse_id((struct span){ word.start + 1, word.end - 1 }, cpu);
}

/* "TID", as perf prints by default, or "PID/TID". */
static bool parse_ids(struct span word, struct perf_heading *heading)
{
	const char *slash = memchr(word.start, '/', span__length(word));
	s32 pid = -1;

	if (slash && !parse_id((struct span){ word.start, slash }, &pid))
		return false;
	if (!parse_id((struct span){ slash ? slash + 1 : word.start, word.end }, &heading->tid))
		return false;
	heading->pid = pid;
	return true;
}

static bool consists_of(struct span word, const char *characters)
{
	while (word.start < word.end && strchr(characters, *word.start))
		word.start++;
	return span__is_empty(word);
}

/* @text without what -F +misc and +tod print before the time: "U 2026-01-02 03:04:05.678". */
static struct span without_extras(struct span text)
{
	struct span rest = span__trim_end(text), word = span__take_last(&rest);
	struct perf_heading unused;

	if (span__has(word, ':') && consists_of(word, "0123456789:.")) {
		span__take_last(&rest);
		word = span__take_last(&rest);
	}
	if (consists_of(word, "KUHGgMESp"))
		word = span__take_last(&rest);
	return parse_cpu(word, &unused.cpu) || parse_ids(word, &unused) ?
		       (struct span){ text.start, word.end } :
		       text;
}

/* Reads "COMM PID/TID [CPU]" from its end, since the name may hold anything. */
static void parse_thread(struct perf_heading *heading, struct span text)
{
	struct span before = span__trim_end(text), rest = before;
	struct span word = span__take_last(&rest);

	if (parse_cpu(word, &heading->cpu)) {
		before = rest;
		word = span__take_last(&rest);
	}
	heading->comm = span__trim_start(parse_ids(word, heading) ? rest : before);
}

/* Reads "PERIOD EVENT: REST". */
static void parse_after_time(struct perf_heading *heading, struct span text)
{
	struct span rest = text, word = span__take_first(&rest);
	struct span after = rest, next = span__take_first(&after);

	if ((word.end - text.start < ADDRESS_WIDTH || span__ends_with(next, ":")) &&
	    span__to_number(word, &heading->period)) {
		heading->has_period = true;
		text = rest;
		word = next;
		rest = after;
	}
	if (span__length(word) > 1 && word.end[-1] == ':') {
		heading->event = (struct span){ word.start, word.end - 1 };
		text = rest;
	}
	heading->rest = text;
}

/* Reads "COMM PID/TID [CPU] PERIOD". */
static void parse_without_time(struct perf_heading *heading, struct span text)
{
	struct span rest = span__trim_end(text), word = span__take_last(&rest);

	heading->has_period =
		word.end - rest.end >= PERIOD_WIDTH && span__to_number(word, &heading->period);
	parse_thread(heading, heading->has_period ? rest : text);
}

static bool parse_address(struct span word, u64 *address)
{
	*address = 0;
	if (span__is_empty(word) || span__length(word) > ADDRESS_WIDTH)
		return false;
	for (const char *at = word.start; at < word.end; at++) {
		if (!is_digit(*at) && (*at < 'a' || *at > 'f'))
			return false;
		*address = *address << 4 | (is_digit(*at) ? *at - '0' : *at - 'a' + 10);
	}
	return true;
}

/* "DEFERRED CALLCHAIN [cookie: b00000006]" */
static bool parse_deferred(struct perf_heading *heading, struct span line)
{
	if (likely(!span__ends_with(line, "]") && !span__ends_with(line, "CALLCHAIN")) ||
	    !span__find(line, "DEFERRED CALLCHAIN"))
		return false;
	line.end--;
	if (!parse_address(span__take_last(&line), &heading->cookie))
		heading->cookie = 0;
	heading->is_deferred = true;
	return true;
}

bool perf_heading__parse(struct perf_heading *heading, struct span line)
{
	struct span rest = line, previous = { line.start, line.start }, event = {};

	*heading = (struct perf_heading){ .pid = -1, .tid = -1, .cpu = -1 };
	if (parse_deferred(heading, line))
		return true;
	for (struct span word; word = span__take_first(&rest), !span__is_empty(word);
	     previous = word) {
		if (word.end[-1] != ':')
			continue;
		if (parse_time(word, &heading->time)) {
			heading->has_time = true;
			parse_thread(heading,
				     without_extras((struct span){ line.start, word.start }));
			parse_after_time(heading, rest);
			return true;
		}
		if (!event.start && !span__is_empty(previous) &&
		    (is_digit(previous.end[-1]) || previous.end[-1] == ']' || span__is_empty(rest)))
			event = word;
	}
	parse_without_time(heading, (struct span){ line.start, event.start ?: line.end });
	if (!event.start)
		return false;
	heading->event = (struct span){ event.start, event.end - 1 };
	heading->rest = (struct span){ event.end, line.end };
	return heading->has_period || heading->tid >= 0 || heading->cpu >= 0;
}

struct span perf_heading__frame(const struct perf_heading *heading)
{
	struct span rest = heading->rest, frame = {};
	u64 unused;

	/* The last address: -F +addr prints another before it. */
	while (!span__is_empty(rest)) {
		const char *start = rest.start;
		struct span word = span__take_first(&rest);

		if (word.end - start > ADDRESS_WIDTH && parse_address(word, &unused))
			frame = (struct span){ word.start, rest.end };
		if (span__is(word, "=>"))
			return (struct span){ frame.start, frame.start ? start : NULL };
	}
	/* Text that lost its padding on the way. */
	return !frame.start && span__ends_with(heading->rest, ")") ? heading->rest : frame;
}

static struct span without_offset(struct span symbol)
{
	struct span stem = symbol;

	while (stem.end > stem.start && isxdigit((u8)stem.end[-1]))
		stem.end--;
	return span__ends_with(stem, "+0x") ? (struct span){ stem.start, stem.end - 3 } : symbol;
}

/* The '(' before the file's name, or NULL. Both the symbol and the name may hold parentheses. */
static const char *find_path(struct span text)
{
	const char *balanced = NULL;
	int depth = 0;

	if (!span__ends_with(text, ")"))
		return NULL;
	for (const char *at = text.end; at-- > text.start;) {
		depth += (*at == ')') - (*at == '(');
		if (*at != '(' || (at > text.start && !is_blank(at[-1])))
			continue;
		if (at[1] == '/')
			return at;
		if (!depth && !balanced)
			balanced = at;
	}
	if (!balanced)
		return NULL;

	/* With no file printed, this could be the end of a name such as "void (int)". */
	struct span inside = { balanced + 1, text.end - 1 };
	struct span symbol = span__trim_end((struct span){ text.start, balanced });
	bool is_path = *inside.start == '[' || span__has(inside, '.') || span__has(inside, '/') ||
		       span__is(inside, "inlined") || span__is(inside, "unknown") ||
		       span__is(inside, "vmlinux") || span__is(symbol, "[unknown]") ||
		       without_offset(symbol).end != symbol.end;

	return is_path ? balanced : NULL;
}

bool perf_frame__parse(struct perf_frame *frame, struct span line)
{
	*frame = (struct perf_frame){};
	if (!parse_address(span__take_first(&line), &frame->address) || span__has(line, '\0'))
		return false;
	line = span__trim_start(line);

	const char *path = find_path(line);

	if (path) {
		frame->path = (struct span){ path + 1, line.end - 1 };
		frame->inlined = span__is(frame->path, "inlined");
		line = span__trim_end((struct span){ line.start, path });
	}
	if (frame->inlined || span__is(frame->path, "[unknown]") ||
	    span__is(frame->path, "unknown"))
		frame->path = (struct span){};
	line = without_offset(line);
	if (!span__is(line, "[unknown]"))
		frame->symbol = line;
	return true;
}

bool perf_line__is_source(struct span line)
{
	if (span__ends_with(line, INLINED_MARK))
		return true;
	if (span__ends_with(line, "]"))
		return span__has(line, '[');
	while (line.end > line.start && (is_digit(line.end[-1]) || line.end[-1] == '?'))
		line.end--;
	return span__ends_with(line, ":") || span__ends_with(line, "+");
}
