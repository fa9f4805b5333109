// SPDX-License-Identifier: GPL-2.0-only
#include "input/input.h"

#include "embed/embed.h"
#include "input/count.h"
#include "input/perf_line.h"
#include "input/readers.h"

#define LINES_TO_JUDGE_BY 200

/* Files that people may try, and what to do with them. */
static const struct {
	const char *magic, *advice;
} unreadable[] = {
	{ "\x1f\x8b", "is compressed: pipe it through zcat" },
	{ "\xfd"
	  "7zXZ",
	  "is compressed: pipe it through xzcat" },
	{ "\x28\xb5\x2f\xfd", "is compressed: pipe it through zstdcat" },
	{ "BZh91AY", "is compressed: pipe it through bzcat" },
	{ "\xff\xfe", "is UTF-16: pipe it through iconv -f UTF-16 -t UTF-8" },
	{ "\xfe\xff", "is UTF-16: pipe it through iconv -f UTF-16 -t UTF-8" },
	{ "\177ELF", "is a program: to record it, put -- before it" },
	{ "#!/", "is a program: to record it, put -- before it" },
};

bool input__is_recording(const char *start, size_t size)
{
	return size >= INPUT_MAGIC_SIZE &&
	       (!memcmp(start, "PERFILE2", 8) || !memcmp(start, "2ELIFREP", 8) ||
		!memcmp(start, "PERFFILE", 8));
}

static bool is_xml(struct span start)
{
	static const char *const openings[] = {
		"<?xml ", "<!DOCTYPE ", "<!--", "<svg ", "<svg\n", "<svg\r", "<svg>", "<metadata ",
	};

	while (start.start < start.end && (is_blank(*start.start) || *start.start == '\n'))
		start.start++;
	for (size_t i = 0; i < ARRAY_SIZE(openings); i++) {
		if (span__starts_with(start, openings[i]))
			return true;
	}
	return false;
}

/* Above 0 for a line that looks like perf script's, below for one that looks folded. */
static int judge(struct span line)
{
	struct span rest = line;
	struct perf_heading heading;
	struct perf_frame frame;
	struct count count;

	if (span__is_empty(line) || *line.start == '#')
		return 0;

	struct span last = span__take_last(&rest);
	/* One space and a count is an empty stack: perf indents an address by a tab, or further. */
	bool has_count =
		count__parse(last, &count) &&
		(!span__is_empty(rest) || (*line.start == ' ' && last.start == line.start + 1));

	if (perf_heading__parse(&heading, line) && (heading.has_time || !has_count) &&
	    !(has_count && span__has(heading.comm, ';')))
		return 1;
	if (has_count)
		return -1;
	/* Twice, to outweigh a heading such as "bash 1234". */
	return is_blank(*line.start) && perf_frame__parse(&frame, line) ? 2 : 0;
}

static bool is_perf_text(const struct lines *lines)
{
	struct span rest = lines__waiting(lines);
	int votes = 0;

	for (int judged = 0; judged < LINES_TO_JUDGE_BY && !span__is_empty(rest);) {
		const char *end = memchr(rest.start, lines->line_break, span__length(rest));
		int vote = judge(span__trim_end((struct span){ rest.start, end ?: rest.end }));

		votes += vote;
		judged += vote != 0;
		rest.start = end ? end + 1 : rest.end;
	}
	return votes > 0;
}

/* The header of a large machine can fill the first block by itself. */
static bool has_perf_header(struct span start)
{
	return span__starts_with(start, "# ========") &&
	       memmem(start.start, span__length(start), "# captured on", 13);
}

static int read_svg(struct lines *lines, struct profile *profile)
{
	const char *name = lines->input->name;
	struct error cause = {};

	if (lines__fill(lines, INPUT_MAX_SVG + 1))
		return lines->err;
	if (lines->stopped)
		return error__set(lines->error, -EINTR, "interrupted while reading %s", name);
	if (!lines->at_end)
		return error__set(lines->error, -EFBIG, "%s is larger than the limit of 1 GiB",
				  name);

	int err = embed__read(lines->buffer.at, lines->buffer.nr, profile, &cause);

	return err ? error__set(lines->error, err, "%s: %s", name, error__message(&cause, err)) : 0;
}

int input__read(const struct input *input, struct profile *profile, struct error *error)
{
	struct lines lines CLEANUP(lines__exit) = {};
	int err = lines__init(&lines, input, error);

	if (err)
		return err;

	struct span start = lines__waiting(&lines);

	if (input__is_recording(start.start, span__length(start)))
		return error__set(
			error, -EINVAL,
			"%s is a recording: draw it first, or use perf flame, which reads it",
			input->name);
	for (size_t i = 0; i < ARRAY_SIZE(unreadable); i++) {
		if (span__starts_with(start, unreadable[i].magic))
			return error__set(error, -EINVAL, "%s %s", input->name,
					  unreadable[i].advice);
	}
	if (is_xml(start))
		return read_svg(&lines, profile);
	if (has_perf_header(start) || is_perf_text(&lines))
		err = perf_text__read(&lines, profile);
	else
		err = folded_text__read(&lines, profile);
	return err ?: lines__finish(&lines, profile);
}
