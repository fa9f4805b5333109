// SPDX-License-Identifier: GPL-2.0-only
/* Tells the kinds of JSON apart, by the keys in the first block. This file needs no parser. */
#include <stdio.h>

#include "input/readers.h"

#define TO_SPEEDSCOPE ": open it in speedscope, and export it from there"

/* They are NULL in flame.so. See input.mk. */
#pragma weak cpuprofile__read
#pragma weak speedscope__read

/* The first row that has one of its keys in the file tells what that is. */
static const struct json_kind {
	const char *keys[4];
	const char *what;
	int (*read)(struct lines *lines, struct profile *profile);
	bool is_read; /* by perf flame */
} kinds[] = {
	{ { "traceEvents", "ph" }, .what = "a Chrome trace" TO_SPEEDSCOPE },
	{ { "meta", "stackTable" }, .what = "a Firefox profile" TO_SPEEDSCOPE },
	{ { "head" }, .what = "a heap profile of V8, or an old one of the CPU" TO_SPEEDSCOPE },
	{ { "profiles", "shared" }, "a speedscope profile", speedscope__read, true },
	{ { "nodes", "timeDeltas", "startTime" }, "a V8 profile", cpuprofile__read, true },
	{ { "probes" }, .what = "the JSON of bpftrace: run that without -f json" },
	{ {}, .what = "JSON, but neither a .cpuprofile nor speedscope's" },
};

static bool has_key(struct span text, const char *key)
{
	char quoted[32];

	snprintf(quoted, sizeof(quoted), "\"%s\"", key);
	for (const char *at; (at = span__find(text, quoted));) {
		text = span__skip_space((struct span){ at + strlen(quoted), text.end });
		if (span__starts_with(text, ":"))
			return true;
	}
	return false;
}

static const struct json_kind *find_kind(struct span start)
{
	const struct json_kind *kind = kinds;

	for (; *kind->keys; kind++) {
		for (const char *const *key = kind->keys; *key; key++) {
			if (has_key(start, *key))
				return kind;
		}
	}
	return kind;
}

/* JSON has no comments, but people put them above it. */
static struct span without_comments(const struct lines *lines)
{
	static const char *const openings[] = { "#", "//", NULL };
	struct span text = span__skip_space(lines__waiting(lines));

	while (span__starts_with_any(text, openings)) {
		span__take_until(&text, lines->line_break);
		text = span__skip_space(text);
	}
	return text;
}

/* Folded text may begin with "{closure}" or "[unknown]", but not with a key. */
bool json__matches(const struct lines *lines)
{
	struct span start = without_comments(lines);

	if (span__take_prefix(&start, "["))
		start = span__skip_space(start);
	return span__take_prefix(&start, "{") && span__starts_with(span__skip_space(start), "\"");
}

int json__read(struct lines *lines, struct profile *profile)
{
	struct span start = without_comments(lines);
	const struct json_kind *kind = find_kind(start);

	lines__skip_to(lines, start.start);
	if (kind->read)
		return kind->read(lines, profile);
	return lines__fail(
		lines, -EINVAL, "is %s%s", kind->what,
		kind->is_read ?
			", and flame.so reads no JSON: use perf flame --diff, or first make it an SVG with perf flame" :
			"");
}
