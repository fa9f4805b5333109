// SPDX-License-Identifier: GPL-2.0-only
/* Tells the text of perf script from folded text, by a vote of its first lines. */
#include "input/count.h"
#include "input/perf/line.h"
#include "input/readers.h"

#define LINES_TO_JUDGE_BY 200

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
	/* A frame has two votes, since a heading such as "bash 1234" above it looks folded. */
	return (is_blank(*line.start) || line.end[-1] == ')') && perf_frame__parse(&frame, line) ?
		       2 :
		       0;
}

bool perf_text__matches(const struct lines *lines)
{
	struct span rest = lines__waiting(lines);
	int votes = 0;

	/* The header of a large machine can fill the first block by itself. */
	if (span__starts_with(rest, "# ========") && span__find(rest, "# captured on"))
		return true;
	for (int judged = 0; judged < LINES_TO_JUDGE_BY && !span__is_empty(rest);) {
		int vote = judge(span__trim_end(span__take_until(&rest, lines->line_break)));

		votes += vote;
		judged += vote != 0;
	}
	return votes > 0;
}
