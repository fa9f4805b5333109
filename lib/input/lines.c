// SPDX-License-Identifier: GPL-2.0-only
#include "input/lines.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/outbuf.h"

#define QUOTED 60

static int read_block(struct lines *lines)
{
	if (array__reserve(&lines->buffer, STREAM_BLOCK))
		return -ENOMEM;

	ssize_t size = stream__read(&lines->stream, lines->buffer.at + lines->buffer.nr);

	if (size < 0)
		return (int)size;
	lines->buffer.nr += size;
	lines->at_end = !size;
	return 0;
}

/* Reads until at least @size bytes wait in the buffer, or the input ends. */
static int lines__fill(struct lines *lines, size_t size)
{
	if (lines->next) {
		lines->buffer.nr -= lines->next;
		memmove(lines->buffer.at, lines->buffer.at + lines->next, lines->buffer.nr);
		lines->next = 0;
	}
	while (!lines->err && !lines->at_end && lines->buffer.nr < size)
		lines->err = read_block(lines);
	return lines->err;
}

int lines__init(struct lines *lines, const struct input *input, struct error *error)
{
	*lines = (struct lines){ .input = input, .error = error };
	stream__init(&lines->stream, input, error);
	if (array__reserve(&lines->buffer, input->start_size + 1))
		return -ENOMEM;
	if (input->start_size)
		memcpy(lines->buffer.at, input->start, input->start_size);
	lines->buffer.nr = input->start_size;

	int err;

	while ((err = lines__fill(lines, STREAM_BLOCK) ?:
			      stream__unwrap(&lines->stream, lines__waiting(lines))) > 0) {
		lines->buffer.nr = 0;
		lines->at_end = false;
	}
	if (err)
		return err;

	struct span start = lines__waiting(lines);

	if (span__starts_with(start, BYTE_ORDER_MARK))
		lines->next = strlen(BYTE_ORDER_MARK);
	lines->line_break = span__has(start, '\r') && !span__has(start, '\n') ? '\r' : '\n';
	return 0;
}

void lines__exit(struct lines *lines)
{
	stream__exit(&lines->stream);
	array__exit(&lines->buffer);
}

int lines__fail(struct lines *lines, int err, const char *format, ...)
{
	char flaw[sizeof(lines->error->message)];
	va_list args;

	va_start(args, format);
	vsnprintf(flaw, sizeof(flaw), format, args);
	va_end(args);
	return error__set(lines->error, err, "%s %s", lines->input->name, flaw);
}

int lines__check_end(struct lines *lines)
{
	if (lines->stream.interrupted)
		return error__set(lines->error, -EINTR, "interrupted while reading %s",
				  lines->input->name);
	return lines->stream.cut ? lines__fail(lines, -EINVAL, "is cut short") : 0;
}

int lines__read_all(struct lines *lines)
{
	if (lines__fill(lines, INPUT_MAX_WHOLE + 1))
		return lines->err;
	if (!lines->at_end)
		return lines__fail(lines, -EFBIG, "is larger than the limit of 1 GiB");
	return lines__check_end(lines);
}

int lines__refuse(struct lines *lines, const char *flaw)
{
	return error__set(lines->error, -EFBIG, "%s: line %" PRIu64 " %s", lines->input->name,
			  lines->number, flaw);
}

const char *lines__find_end(struct lines *lines)
{
	size_t searched = span__length(lines__waiting(lines));

	while (!lines->at_end) {
		if (searched > INPUT_MAX_LINE) {
			lines->number++;
			lines->err = lines__refuse(lines, "is longer than the limit of 64 MiB");
		}
		if (lines__fill(lines, searched + 1))
			return NULL;

		const char *end = memchr(lines->buffer.at + searched, lines->line_break,
					 lines->buffer.nr - searched);

		if (end)
			return end;
		searched = lines->buffer.nr;
	}
	/* The last line needs no line break, unless we stopped in the middle of it. */
	if (!searched || lines__stopped(lines))
		return NULL;
	lines->unterminated = true;
	if (array__push(&lines->buffer, lines->line_break) < 0) {
		lines->err = -ENOMEM;
		return NULL;
	}
	return lines->buffer.at + lines->buffer.nr - 1;
}

void lines__reject(struct lines *lines, u64 number, struct span line, const char *flaw)
{
	bool cut = span__length(line) > QUOTED;

	if (!lines->nr_bad && span__is_empty(line))
		snprintf(lines->first_bad, sizeof(lines->first_bad), "%s", flaw);
	else if (!lines->nr_bad)
		snprintf(lines->first_bad, sizeof(lines->first_bad), "%s: '%s%.*s'", flaw,
			 cut ? "..." : "", cut ? QUOTED : (int)span__length(line),
			 cut ? line.end - QUOTED : line.start);
	if (lines->nr_bad < BAD_LINES_LISTED)
		lines->bad[lines->nr_bad] = number;
	lines->nr_bad++;
}

static void describe_bad(const struct lines *lines, struct outbuf *out)
{
	outbuf__printf(out, "%s: line %" PRIu64 " %s", lines->input->name, lines->bad[0],
		       lines->first_bad);
	if (lines->nr_bad > 1)
		outbuf__printf(out, "; also left out: line%s", lines->nr_bad > 2 ? "s" : "");
	for (u32 i = 1; i < lines->nr_bad && i < BAD_LINES_LISTED; i++)
		outbuf__printf(out, "%s %" PRIu64, i > 1 ? "," : "", lines->bad[i]);
	if (lines->nr_bad > BAD_LINES_LISTED)
		outbuf__printf(out, " and %" PRIu64 " more", lines->nr_bad - BAD_LINES_LISTED);
}

int lines__check_sums(struct lines *lines, const struct profile *profile)
{
	u64 *sums = calloc(profile->events.nr + 1, sizeof(*sums));
	bool fits = true;

	if (!sums)
		return -ENOMEM;
	array__for_each(total, &profile->totals) {
		sums[total->event] = saturating_add(sums[total->event], total->weight);
		fits &= sums[total->event] < UINT64_MAX;
	}
	free(sums);
	return fits ? 0 :
		      lines__fail(lines, -EFBIG, "has counts whose sum is past the limit of 2^64");
}

int lines__finish(struct lines *lines, struct profile *profile)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (lines->err)
		return lines->err;
	if (lines->stream.interrupted)
		outbuf__printf(&out, "interrupted after line %" PRIu64 " of %s", lines->number,
			       lines->input->name);
	else if (lines->stream.cut)
		outbuf__printf(&out, "%s is cut short after line %" PRIu64, lines->input->name,
			       lines->number);
	else if (lines->nr_bad)
		describe_bad(lines, &out);
	else
		return 0;

	const char *text = outbuf__string(&out);

	if (text && !profile->totals.nr)
		return error__set(lines->error, -EINVAL, "%s", text);
	return !text || profile__set(profile, &profile->facts, FACT_PARTIAL, text) < 0 ? -ENOMEM :
											 0;
}
