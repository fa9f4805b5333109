// SPDX-License-Identifier: GPL-2.0-only
/* The text of perf script: a heading for each sample, then its frames, innermost first. */
#include <inttypes.h>
#include <stdio.h>

#include "input/perf_words.h"
#include "input/readers.h"

#define NOT_PERF_TEXT "is neither a sample nor a frame of perf script"

enum state {
	BETWEEN_SAMPLES,
	IN_SAMPLE,
	IN_DOUBT, /* after a line of plain text, which is a heading only if a frame follows */
	SKIPPING, /* the frames of a sample that cannot be read */
};

struct call {
	location_id location;
	stack_id stack;
};

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct perf_words words;
	enum state state;
	bool after_blank;
	bool sure_headings; /* a heading with a time or an event was seen, so all are like that */

	/* The open sample. */
	struct perf_heading heading; /* its spans point into ->heading_text */
	ARRAY(char) heading_text;
	u64 heading_number;
	ARRAY(location_id) frames;

	ARRAY(struct call) previous; /* the previous sample's stack, outermost first */
	u64 first_time, last_time;
};

static int add_stack(struct reader *reader)
{
	u32 depth = reader->frames.nr, same = 0;
	const location_id *frames = reader->frames.at;

	while (same < depth && same < reader->previous.nr &&
	       reader->previous.at[same].location == frames[depth - 1 - same])
		same++;
	reader->previous.nr = same;

	int stack = same ? (int)reader->previous.at[same - 1].stack : 0;

	for (u32 i = depth - same; i--;) {
		stack = profile__stack(reader->profile, stack, frames[i]);
		if (stack < 0 ||
		    array__push(&reader->previous, (struct call){ frames[i], stack }) < 0)
			return -ENOMEM;
	}
	return stack;
}

/* Without a call chain, the sample's address is on the heading's line. */
static int add_only_frame(struct reader *reader)
{
	struct span text = perf_heading__frame(&reader->heading);
	int location = span__is_empty(text) ? -EINVAL : perf_words__location(&reader->words, text);

	if (location == -EINVAL)
		return 0;
	return location < 0 || array__push(&reader->frames, location) < 0 ? -ENOMEM : 0;
}

static int add_labels(struct reader *reader)
{
	char cpu[16];

	if (!reader->lines->input->label_cpus || reader->heading.cpu < 0)
		return 0;
	snprintf(cpu, sizeof(cpu), "%d", reader->heading.cpu);
	return profile__labels(reader->profile, 0, LABEL_CPU, cpu);
}

static int add_sample(struct reader *reader)
{
	const struct perf_heading *heading = &reader->heading;
	struct profile *profile = reader->profile;

	if (!reader->frames.nr && add_only_frame(reader))
		return -ENOMEM;

	int stack = add_stack(reader), labels = add_labels(reader);
	int thread = perf_words__thread(&reader->words, heading);
	int event = perf_words__event(&reader->words, heading);
	u64 weight = heading->has_period ? heading->period : 1;

	if (stack < 0 || labels < 0 || thread < 0 || event < 0)
		return -ENOMEM;

	int total =
		profile__add(profile, (struct total){ stack, thread, event, labels, 1, weight });
	u64 time = heading->has_time ? heading->time : reader->heading_number;

	if (total < 0)
		return total;
	if (heading->has_time) {
		reader->first_time = time < reader->first_time ? time : reader->first_time;
		reader->last_time = time > reader->last_time ? time : reader->last_time;
	} else if (reader->lines->input->keep_order) {
		profile->timeline.untimed = true;
	} else {
		return 0;
	}
	return timeline__add(profile,
			     (struct timeline_entry){ time, weight, total, 1, heading->cpu });
}

static struct span heading_text(const struct reader *reader)
{
	const char *text = reader->heading_text.at;

	return (struct span){ text, text + reader->heading_text.nr };
}

static int close_sample(struct reader *reader)
{
	int err = reader->state == IN_SAMPLE ? add_sample(reader) : 0;

	if (reader->state == IN_DOUBT)
		lines__reject(reader->lines, reader->heading_number, heading_text(reader),
			      NOT_PERF_TEXT);
	reader->state = BETWEEN_SAMPLES;
	reader->frames.nr = 0;
	return err;
}

static void move_span(struct span *span, const char *from, const char *to)
{
	if (span->start)
		*span = (struct span){ to + (span->start - from), to + (span->end - from) };
}

static int open_sample(struct reader *reader, const struct perf_heading *heading, struct span line,
		       enum state state)
{
	int err = close_sample(reader);

	reader->heading_text.nr = 0;
	if (err || array__reserve(&reader->heading_text, span__length(line) + 1))
		return -ENOMEM;
	memcpy(reader->heading_text.at, line.start, span__length(line));
	reader->heading_text.nr = span__length(line);
	reader->heading = *heading;
	move_span(&reader->heading.comm, line.start, reader->heading_text.at);
	move_span(&reader->heading.event, line.start, reader->heading_text.at);
	move_span(&reader->heading.rest, line.start, reader->heading_text.at);
	reader->heading_number = reader->lines->number;
	reader->state = state;
	return 0;
}

static int reject(struct reader *reader, struct span line)
{
	/* In the middle of a call chain it spoils the sample, which would else look whole. */
	if (reader->state == IN_SAMPLE && reader->frames.nr && !reader->after_blank)
		reader->state = SKIPPING;

	int err = close_sample(reader);

	lines__reject(reader->lines, reader->lines->number, line, NOT_PERF_TEXT);
	reader->state = SKIPPING;
	return err;
}

static int add_frame(struct reader *reader, struct span line, location_id location)
{
	if (unlikely(!reader->sure_headings) && reader->state != IN_DOUBT &&
	    (reader->after_blank || reader->state == BETWEEN_SAMPLES)) {
		/* With -F ip,sym a heading is empty. */
		struct span empty = { line.start, line.start };
		struct perf_heading heading;

		perf_heading__parse(&heading, empty);
		if (open_sample(reader, &heading, empty, IN_SAMPLE))
			return -ENOMEM;
	}
	if (reader->state == BETWEEN_SAMPLES)
		return reject(reader, line);
	if (reader->state == SKIPPING)
		return 0;
	reader->state = IN_SAMPLE;
	if (reader->frames.nr == INPUT_MAX_DEPTH)
		return lines__refuse(reader->lines, TOO_DEEP);
	return array__push(&reader->frames, location) < 0 ? -ENOMEM : 0;
}

/* With -F +srcline, each frame has a second line. */
static int read_source_line(struct reader *reader, struct span line)
{
	if (!reader->frames.nr && add_only_frame(reader))
		return -ENOMEM;
	if (!reader->frames.nr)
		return 0;

	location_id *last = &reader->frames.at[reader->frames.nr - 1];
	int location = perf_words__with_source(&reader->words, *last, line);

	if (location >= 0)
		*last = location;
	return location < 0 ? location : 0;
}

/* What perf script --header prints. */
static int read_comment(struct reader *reader, struct span line)
{
	static const char *const facts[][2] = {
		{ "# hostname : ", FACT_HOST },	  { "# os release : ", FACT_KERNEL },
		{ "# arch : ", FACT_ARCH },	  { "# cpudesc : ", FACT_CPU },
		{ "# cmdline : ", FACT_COMMAND },
	};
	struct profile *profile = reader->profile;

	for (size_t i = 0; i < ARRAY_SIZE(facts); i++) {
		if (!span__starts_with(line, facts[i][0]))
			continue;
		line.start += strlen(facts[i][0]);

		int value =
			string_pool__add_bytes(&profile->strings, line.start, span__length(line));

		if (value < 0 || profile__set(profile, &profile->facts, facts[i][1],
					      profile__text(profile, value)) < 0)
			return -ENOMEM;
		break;
	}
	return 0;
}

/* Returns -EINVAL if @line is no frame. */
static int read_frame(struct reader *reader, struct span line)
{
	int location = perf_words__location(&reader->words, line);

	return location < 0 ? location : add_frame(reader, line, location);
}

static int read_line(struct reader *reader, struct span line)
{
	struct perf_heading heading;
	int err;

	/* The common case: perf starts a frame, and nothing else, with a tab. */
	if (*line.start == '\t' && (err = read_frame(reader, line)) != -EINVAL)
		return err;
	if (span__has(line, '\0'))
		return reject(reader, line);
	if (span__starts_with(line, BYTE_ORDER_MARK))
		line.start += strlen(BYTE_ORDER_MARK);

	bool sure = perf_heading__parse(&heading, line);

	/* A thread may be called "#1". */
	if (span__starts_with(line, "#") && !heading.has_time && (!sure || is_blank(line.start[1])))
		return read_comment(reader, line);
	if (span__starts_with(span__trim_start(heading.rest), "PERF_RECORD_") ||
	    span__starts_with(heading.event, "PERF_RECORD_") ||
	    span__starts_with(line, "PERF_RECORD_"))
		return close_sample(reader);
	if (sure) {
		reader->sure_headings = true;
		return open_sample(reader, &heading, line, IN_SAMPLE);
	}
	/* -F +srccode and +insn */
	if (span__starts_with(line, "|") || span__starts_with(line, " insn:") ||
	    span__starts_with(line, " ilen:"))
		return 0;
	if (span__starts_with(line, "  ") || span__starts_with(line, "\t")) {
		err = read_frame(reader, line);
		if (err != -EINVAL)
			return err;
		if (reader->state == IN_SAMPLE && perf_line__is_source(line))
			return read_source_line(reader, line);
	}
	return reader->sure_headings ? reject(reader, line) :
				       open_sample(reader, &heading, line, IN_DOUBT);
}

static int finish(struct reader *reader)
{
	struct profile *profile = reader->profile;
	char duration[24];

	/* The last sample of a text that we stopped reading may lack its callers. */
	if (!reader->lines->stopped && close_sample(reader))
		return -ENOMEM;
	if (reader->first_time < reader->last_time) {
		snprintf(duration, sizeof(duration), "%" PRIu64,
			 reader->last_time - reader->first_time);
		if (profile__set(profile, &profile->facts, FACT_DURATION, duration) < 0)
			return -ENOMEM;
	}
	return perf_words__finish(&reader->words);
}

int perf_text__read(struct lines *lines, struct profile *profile)
{
	struct reader reader = {
		.lines = lines,
		.profile = profile,
		.first_time = UINT64_MAX,
	};
	struct span line;
	int err = 0;

	perf_words__init(&reader.words, profile);
	while (!err && lines__next(lines, &line)) {
		if (!span__is_empty(line))
			err = read_line(&reader, line);
		reader.after_blank = span__is_empty(line);
	}
	if (!err)
		err = finish(&reader);
	perf_words__exit(&reader.words);
	array__exit(&reader.heading_text);
	array__exit(&reader.frames);
	array__exit(&reader.previous);
	return err;
}
