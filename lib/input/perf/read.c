// SPDX-License-Identifier: GPL-2.0-only
/* The text of perf script: a heading for each sample, then its frames, innermost first. */
#include "input/perf/samples.h"
#include "input/readers.h"

#define NOT_PERF_TEXT "is neither a sample nor a frame of perf script"

enum state {
	BETWEEN_SAMPLES,
	IN_SAMPLE,
	IN_DOUBT, /* after a line of plain text, which is a heading only if a frame follows */
	SKIPPING, /* the frames of a sample that cannot be read */
};

struct reader {
	struct lines *lines;
	struct profile *profile;
	struct perf_samples samples;
	enum state state;
	bool after_blank;
	bool sure_headings; /* a heading with a time or an event was seen, so all are like that */

	/* The open sample. */
	struct perf_heading heading; /* its spans point into ->heading_text */
	ARRAY(char) heading_text;
	u64 heading_number;
	bool unindented; /* its frames are */

	/* How whole samples look, to tell whether the last one is. */
	bool with_blanks; /* a blank line follows each */
	bool with_files; /* a frame ends with its file, in parentheses */
	bool ends_in_file; /* the latest heading or frame does */
};

/* Without a call chain, the sample's address is on the heading's line. */
static int add_only_frame(struct reader *reader)
{
	if (reader->samples.chain.frames.nr)
		return 0;

	struct span text = perf_heading__frame(&reader->heading);
	int location =
		span__is_empty(text) ? -EINVAL : perf_words__location(&reader->samples.words, text);

	if (location < 0)
		return location == -ENOMEM ? location : 0;
	return array__push(&reader->samples.chain.frames, location) < 0 ? -ENOMEM : 0;
}

static struct span heading_text(const struct reader *reader)
{
	const char *text = reader->heading_text.at;

	return (struct span){ text, text + reader->heading_text.nr };
}

static int close_sample(struct reader *reader)
{
	int err = 0;

	if (reader->state == IN_SAMPLE) {
		err = add_only_frame(reader) ?:
					       perf_samples__add(&reader->samples, &reader->heading,
								 reader->heading_number);
		reader->with_blanks = reader->after_blank;
		reader->with_files = reader->ends_in_file;
	}
	if (reader->state == IN_DOUBT)
		lines__reject(reader->lines, reader->heading_number, heading_text(reader),
			      NOT_PERF_TEXT);
	reader->state = BETWEEN_SAMPLES;
	reader->samples.chain.frames.nr = 0;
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
	reader->ends_in_file = span__ends_with(line, ")");
	return 0;
}

static int reject(struct reader *reader, struct span line)
{
	/* In the middle of a call chain it spoils the sample, which would else look whole. */
	if (reader->state == IN_SAMPLE && reader->samples.chain.frames.nr && !reader->after_blank)
		reader->state = SKIPPING;

	int err = close_sample(reader);

	lines__reject(reader->lines, reader->lines->number, line, NOT_PERF_TEXT);
	reader->state = SKIPPING;
	return err;
}

static int add_frame(struct reader *reader, struct span line, int location)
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
	reader->unindented = !span__starts_with(line, "\t") && !span__starts_with(line, "  ");
	reader->with_files |= reader->ends_in_file && reader->samples.chain.frames.nr;
	reader->ends_in_file = line.end[-1] == ')';
	if (unlikely(location == -EINPROGRESS)) {
		struct perf_frame frame;

		perf_frame__parse(&frame, line);
		reader->heading.cookie = frame.address;
		return 0;
	}
	if (reader->samples.chain.frames.nr == INPUT_MAX_DEPTH)
		return lines__refuse(reader->lines, TOO_DEEP);
	return array__push(&reader->samples.chain.frames, location) < 0 ? -ENOMEM : 0;
}

/* With -F +srcline, each frame has a second line. */
static int read_source_line(struct reader *reader, struct span line)
{
	if (add_only_frame(reader))
		return -ENOMEM;
	if (!reader->samples.chain.frames.nr)
		return 0;

	location_id *last = &reader->samples.chain.frames.at[reader->samples.chain.frames.nr - 1];
	int location = perf_words__with_source(&reader->samples.words, *last, line);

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
	int location = perf_words__location(&reader->samples.words, line);

	return location < 0 && location != -EINPROGRESS ? location :
							  add_frame(reader, line, location);
}

/* A paste may lose the indentation. A heading such as "dd 7" would pass for a frame too. */
static bool may_be_unindented_frame(const struct reader *reader, struct span line,
				    const struct perf_heading *heading, bool sure)
{
	if (reader->after_blank || reader->state == BETWEEN_SAMPLES || heading->has_time ||
	    (reader->samples.chain.frames.nr && !reader->unindented))
		return false;
	return reader->heading.has_time ||
	       (!sure && (reader->sure_headings || line.end[-1] == ')'));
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
	if (may_be_unindented_frame(reader, line, &heading, sure) && !heading.is_deferred &&
	    (err = read_frame(reader, line)) != -EINVAL)
		return err;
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

static function_id function_at(const struct profile *profile, location_id location)
{
	return profile->frames.at[profile->locations.at[location].frame].function;
}

enum sighting {
	NEVER,
	WITH_CALLER,
	OUTERMOST
};

/* Where the stacks so far have the function of @location. */
static enum sighting find_function(const struct profile *profile, location_id location)
{
	enum sighting best = NEVER;

	array__for_each(stack, &profile->stacks) {
		if (best != OUTERMOST &&
		    function_at(profile, stack->location) == function_at(profile, location))
			best = stack->parent ? WITH_CALLER : OUTERMOST;
	}
	return best;
}

/*
 * perf ends a call chain with a blank line. If the last one has none, either an editor took
 * that away or the text was cut, which shows in how the sample differs from those before it.
 */
static int close_last_sample(struct reader *reader)
{
	const struct call_chain *chain = &reader->samples.chain;
	enum sighting outermost = OUTERMOST;

	if (lines__stopped(reader->lines) && !reader->after_blank)
		return 0;
	if (reader->state != IN_SAMPLE || reader->after_blank)
		return close_sample(reader);
	if (add_only_frame(reader))
		return -ENOMEM;
	if (reader->with_blanks && chain->frames.nr)
		outermost = find_function(reader->profile, chain->frames.at[chain->frames.nr - 1]);
	if ((reader->lines->unterminated && reader->with_files && !reader->ends_in_file) ||
	    (reader->with_blanks && reader->with_files && !chain->frames.nr) ||
	    outermost == WITH_CALLER) {
		lines__reject(reader->lines, reader->heading_number, heading_text(reader),
			      "opens a sample that is cut short, with no blank line after it");
		return 0;
	}
	if (outermost == NEVER &&
	    profile__noticef(
		    reader->profile, "last-sample", 0, 0, "If it is whole, add one.",
		    "The last sample of %s has no blank line after it, so it may lack callers",
		    reader->lines->input->name))
		return -ENOMEM;
	return close_sample(reader);
}

int perf_text__read(struct lines *lines, struct profile *profile)
{
	struct reader reader = { .lines = lines, .profile = profile };
	struct span line;
	int err = 0;

	perf_samples__init(&reader.samples, lines->input, profile);
	while (!err && lines__next(lines, &line)) {
		if (!span__is_empty(line))
			err = read_line(&reader, line);
		/* What is left of a frame that was cut in its indentation is no blank line. */
		if (!span__is_empty(line) || !lines->unterminated)
			reader.after_blank = span__is_empty(line);
	}
	err = err ?: close_last_sample(&reader) ?: perf_samples__finish(&reader.samples);
	perf_samples__exit(&reader.samples);
	array__exit(&reader.heading_text);
	return err;
}
