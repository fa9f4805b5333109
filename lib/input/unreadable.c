// SPDX-License-Identifier: GPL-2.0-only
/* Files that people may try, and what to do with them. */
#include <sys/param.h>

#include "input/readers.h"

/* A file is of a kind if it has its magic, or a line that begins with each of its marks. */
static const struct kind {
	const char *advice;
	const char *magic;
	const char *marks[2];
} kinds[] = {
	{ "is compressed: pipe it through xzcat", .magic = "\3757zXZ" },
	{ "is compressed: pipe it through bzcat", .magic = "BZh91AY" },
	{ "is a zip archive: unpack it", .magic = "PK\3\4" },
	{ "is UTF-16: pipe it through iconv -f UTF-16 -t UTF-8", .magic = "\xff\xfe" },
	{ "is UTF-16: pipe it through iconv -f UTF-16 -t UTF-8", .magic = "\xfe\xff" },
	{ "is a program: to record it, put -- before it", .magic = "\177ELF" },
	{ "is a program: to record it, put -- before it", .magic = "#!/" },
	{ "is a callgrind profile, which has calls but no stacks: open it in KCachegrind",
	  .marks = { "events:", "fn=" } },
	{ "is the output of macOS sample: convert it with stackcollapse-sample.awk or inferno-collapse-sample",
	  .marks = { "Analysis of sampling " } },
	{ "is the output of macOS sample: convert it with stackcollapse-sample.awk or inferno-collapse-sample",
	  .marks = { "Call graph:", "    " } },
	{ "is a Java thread dump: convert it with stackcollapse-jstack.pl",
	  .marks = { "Full thread dump " } },
	{ "is the output of perf report: give the recording, or the text of perf script",
	  .marks = { "# Samples: ", "# Event count (approx.)" } },
	{ "is pprof's text: convert it with go tool pprof -proto", .magic = "heap profile: " },
	{ "is pprof's text: convert it with go tool pprof -proto", .magic = "goroutine profile: " },
	{ "is the output of go tool pprof -raw: give the profile itself",
	  .marks = { "PeriodType: ", "Samples:" } },
	{ "is the output of BCC's memleak, which lists only its largest stacks",
	  .magic = "Attaching to " },
	{ "is a log of node --prof: record with node --cpu-prof", .magic = "v8-version," },
};

static bool has_line(const struct lines *lines, const char *mark)
{
	for (struct span rest = lines__waiting(lines); !span__is_empty(rest);) {
		if (span__starts_with(span__take_until(&rest, lines->line_break), mark))
			return true;
	}
	return false;
}

static bool is_of_kind(const struct lines *lines, const struct kind *kind)
{
	if (kind->magic)
		return span__starts_with(lines__waiting(lines), kind->magic);
	return has_line(lines, kind->marks[0]) &&
	       (!kind->marks[1] || has_line(lines, kind->marks[1]));
}

static const char *find_advice(const struct lines *lines)
{
	struct span start = lines__waiting(lines);

	if (span__length(start) > 4 && !memcmp(start.start, "FLR", 4))
		return "is a Java Flight Recorder (JFR) file: convert it with async-profiler's jfrconv -o collapsed";
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (is_of_kind(lines, &kinds[i]))
			return kinds[i].advice;
	}
	return NULL;
}

bool unreadable__matches(const struct lines *lines)
{
	return find_advice(lines);
}

int unreadable__refuse(struct lines *lines, struct profile *profile UNUSED)
{
	return lines__fail(lines, -EINVAL, "%s", find_advice(lines));
}

/* A name may hold a few control characters. One random byte in 32 is from 1 to 8. */
bool binary__matches(const struct lines *lines)
{
	struct span start = lines__waiting(lines);
	size_t size = MIN(span__length(start), 4096), controls = 0;

	for (size_t i = 0; i < size; i++)
		controls += start.start[i] > 0 && start.start[i] < '\t';
	return controls > 16 + size / 64 && memchr(start.start, 0, size);
}

int binary__refuse(struct lines *lines, struct profile *profile UNUSED)
{
	return lines__fail(lines, -EINVAL, "is not text, nor any kind of profile that is read");
}
