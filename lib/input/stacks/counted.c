// SPDX-License-Identifier: GPL-2.0-only
/*
 * The stacks that BCC's tools and DTrace print: indented frames, then a count on a line of its
 * own. Lines that are not indented are banners.
 */
#include "input/facts.h"
#include "input/perf/line.h"
#include "input/readers.h"
#include "input/stacks/printed.h"

#define PERF_ADDRESS_WIDTH 16
#define DTRACE_KEY_INDENT 2
#define DTRACE_FRAME_INDENT "              "

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct printed_stack stack;
	bool is_dtrace;
	thread_id thread;

	/* A number with no frame before it: a key if frames follow at once, else a count. */
	bool has_number;
	u64 number;
};

/* "CPU     ID                    FUNCTION:NAME", and under it "  0  64091   :tick-60s". */
static bool is_dtrace_header(struct span line)
{
	struct span cpu = span__take_first(&line), id = span__take_first(&line);
	u64 unused;

	return ((span__is(cpu, "CPU") && span__is(id, "ID")) ||
		(span__to_number(cpu, &unused) && span__to_number(id, &unused))) &&
	       span__has(span__take_first(&line), ':');
}

static bool is_banner(struct span text)
{
	static const char *const openings[] = { "dtrace: ", "Sampling at ", "Tracing ", NULL };

	return span__starts_with_any(text, openings);
}

/* perf script -F ip has lines that are only a number too. */
static bool ends_stack(struct span previous, struct span line)
{
	struct perf_frame frame;
	u64 unused;

	return !span__is_empty(previous) && is_blank(*previous.start) &&
	       !perf_frame__parse(&frame, previous) &&
	       span__to_number(span__trim_start(line), &unused) && is_blank(*line.start) &&
	       (*line.start != '\t' || span__length(line) < PERF_ADDRESS_WIDTH);
}

bool counted_stacks__matches(const struct lines *lines)
{
	struct span previous = {};
	bool has_banner = false, after_count = false;

	for (struct span rest = lines__waiting(lines); !span__is_empty(rest);) {
		struct span line = span__trim_end(span__take_until(&rest, lines->line_break));

		if (after_count && span__is_empty(line))
			return true;
		if (printed_stack__is_folded(line))
			return false;
		has_banner |=
			(span__starts_with(line, "CPU ") && is_dtrace_header(line)) ||
			(is_banner(line) && (span__ends_with(line, ".") || *line.start == 'd'));
		after_count = ends_stack(previous, line);
		previous = line;
	}
	return has_banner || (after_count && lines->at_end);
}

/* BCC under Python 3 may print a name as b'name'. */
static struct span without_quotes(struct span name)
{
	return span__length(name) > 3 && span__starts_with(name, "b'") && name.end[-1] == '\'' ?
		       (struct span){ name.start + 2, name.end - 1 } :
		       name;
}

/* Takes "123", "(123)" or "[123]" off the end of *@text. Returns the number, or -1. */
static s32 take_pid(struct span *text)
{
	struct span rest = *text, word = span__take_last(&rest);
	u64 pid;

	if (span__length(word) > 2 && (*word.start == '(' || *word.start == '['))
		word = (struct span){ word.start + 1, word.end - 1 };
	if (!span__to_number(word, &pid) || pid > INT32_MAX)
		return -1;
	*text = rest;
	return (s32)pid;
}

static int set_thread(struct reader *reader, struct span text)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	s32 pid = take_pid(&text);
	int thread = span__copy(without_quotes(span__trim(text)), &name) ?
			     profile__thread(reader->profile, pid, -1, name.data) :
			     -ENOMEM;

	reader->thread = thread;
	reader->stack.first_line = reader->stack.first_line ?: reader->lines->number;
	return thread < 0 ? thread : 0;
}

/* offwaketime and wakeuptime name two threads. The one above the frames is a frame too. */
static int read_role(struct reader *reader, struct span text, bool is_waker)
{
	if (reader->stack.first_line)
		return set_thread(reader, text);
	take_pid(&text);
	reader->stack.reversed = is_waker;
	reader->stack.part = 1;
	return printed_stack__add_frame(&reader->stack, without_quotes(span__trim(text)));
}

static int close_stack(struct reader *reader, u64 count)
{
	thread_id thread = reader->thread;

	reader->thread = 0;
	reader->has_number = false;
	return printed_stack__close(&reader->stack, thread, 0, count);
}

/* With no frames, DTrace prints the count on the key's line. */
static int read_dtrace_key(struct reader *reader, struct span text)
{
	struct span key = text, last = span__take_last(&key);
	u64 count;

	if (last.start - key.end < 2 || !span__to_number(last, &count))
		return printed_stack__add_key(&reader->stack, text);
	return printed_stack__add_key(&reader->stack, key) ?: close_stack(reader, count);
}

static int read_frame_or_thread(struct reader *reader, struct span text)
{
	struct span rest = text, word = span__take_first(&rest), name = text;
	struct printed_stack *stack = &reader->stack;

	if (span__is(word, "waker:") || span__is(word, "target:"))
		return read_role(reader, rest, *word.start == 'w');
	if (!span__is(word, "-") && !span__is(word, "--"))
		return text.end[-1] == ']' && take_pid(&name) >= 0 && *text.start != '[' ?
			       set_thread(reader, text) :
			       printed_stack__add_frame(stack, without_quotes(text));
	/* Alone, dashes part the kernel's frames from the user's; doubled, a waker's from the rest.
	 */
	if (span__is_empty(rest))
		return 0;
	if (!span__is(span__trim_start(rest), "-") && !span__is(span__trim_start(rest), "--"))
		return set_thread(reader, rest);
	stack->reversed = false;
	stack->part = stack->chain.frames.nr + 1;
	return printed_stack__add_frame(stack, span__of("--"));
}

static int read_number(struct reader *reader, u64 number)
{
	if (reader->stack.first_line)
		return close_stack(reader, number);
	reader->has_number = true;
	reader->number = number;
	return 0;
}

static int read_banner(struct reader *reader, struct span text)
{
	u64 unused;

	if (reader->stack.first_line) {
		lines__reject(reader->lines, reader->lines->number, text,
			      "is in the middle of a stack, but is no frame");
		reader->stack.spoiled = true;
	} else if (span__to_number(text, &unused) || printed_stack__is_folded(text)) {
		lines__reject(
			reader->lines, reader->lines->number, text,
			"has a count, but is not indented as the stacks of BCC and DTrace are");
	}
	return span__find(text, " time (us) ") ?
		       facts__set_default(reader->profile, "countname", "us") :
		       0;
}

static int read_line(struct reader *reader, struct span line)
{
	struct span text = span__trim_start(line);
	char key[24];
	u64 number;

	if (reader->has_number && (span__is_empty(text) || text.start == line.start) &&
	    close_stack(reader, reader->number))
		return -ENOMEM;
	if (span__is_empty(text) || *text.start == '#')
		return 0;
	if (reader->has_number) {
		reader->has_number = false;
		snprintf(key, sizeof(key), "%" PRIu64, reader->number);
		if (printed_stack__add_key(&reader->stack, span__of(key)))
			return -ENOMEM;
	}
	if (!reader->stack.first_line && is_dtrace_header(text))
		return 0;
	if (text.start == line.start || is_banner(text))
		return read_banner(reader, text);
	if (span__to_number(text, &number))
		return read_number(reader, number);
	if (reader->is_dtrace && text.start - line.start == DTRACE_KEY_INDENT &&
	    !span__has(text, '`'))
		return read_dtrace_key(reader, text);
	return read_frame_or_thread(reader, text);
}

int counted_stacks__read(struct lines *lines, struct profile *profile)
{
	struct reader reader = { .lines = lines,
				 .profile = profile,
				 .is_dtrace = span__find(lines__waiting(lines),
							 "\n" DTRACE_FRAME_INDENT) };
	int err = profile__event(profile, "", MEASURE_PERIOD, "samples", 0);
	struct span line;

	printed_stack__init(&reader.stack, lines, profile);
	while (!err && lines__next(lines, &line))
		err = read_line(&reader, line);
	if (!err && reader.has_number)
		err = close_stack(&reader, reader.number);
	printed_stack__abandon(&reader.stack);
	printed_stack__exit(&reader.stack);
	return err ?: lines__check_sums(lines, profile);
}
