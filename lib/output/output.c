// SPDX-License-Identifier: GPL-2.0-only
#include "output/writers.h"

#include <strings.h>

/* --flamechart keeps the order of the lines of folded text. */
#define IN_TIME "title flamechart"

const struct output_format output_formats[] = {
	{ "svg", ".svg", "flamegraph.svg", svg__write, FORMAT_PICTURE | FORMAT_COMPARES,
	  "annotate function source-map" },
	{ "folded", ".folded .collapsed", NULL, folded__write, FORMAT_COMPARES | FORMAT_RAW_NAMES,
	  "kernel jit all" },
	{ "top", ".top", NULL, top__write, FORMAT_COMPARES | FORMAT_FOR_READING, "sort" },
	{ "tree", ".tree", NULL, tree__write,
	  FORMAT_COMPARES | FORMAT_FOR_READING | FORMAT_PAGED | FORMAT_BASE_CALLERS,
	  "reverse minwidth negate" },
	{ "annotate", ".annotate", NULL, annotate__write,
	  FORMAT_COMPARES | FORMAT_FOR_READING | FORMAT_PAGED | FORMAT_ANNOTATED,
	  "annotate function source-map" },
	{ "markdown", ".md", NULL, markdown__write, FORMAT_COMPARES | FORMAT_FOR_READING, "sort" },
	{ "json", ".top.json", NULL, top_json__write, FORMAT_COMPARES, "sort" },
	{ "pprof", ".pprof .pb.gz", "profile.pb.gz", pprof__write, 0, "" },
	{ "firefox", ".firefox.json", "profile.firefox.json", firefox__write, 0, IN_TIME },
	{ "speedscope", ".speedscope.json .speedscope", "profile.speedscope.json",
	  speedscope__write, 0, IN_TIME },
	{ "callgrind", ".callgrind", NULL, callgrind__write, 0, "title" },
	{ "dot", ".dot .gv", NULL, dot__write, 0, "title" },
	{ "chrome", ".chrome.json .trace.json", "profile.trace.json", chrome__write, 0, IN_TIME },
	{},
};

const struct output_format *output_format__by_name(const char *name)
{
	for (const struct output_format *format = output_formats; format->name; format++) {
		if (!strcmp(format->name, name))
			return format;
	}
	return NULL;
}

/* The longest extension wins, so that one may be the end of another. */
const struct output_format *output_format__by_path(const char *path)
{
	const struct output_format *best = NULL;
	size_t path_length = strlen(path), best_length = 0;

	for (const struct output_format *format = output_formats; format->name; format++) {
		for (const char *at = format->extensions; *at; at += strspn(at, " ")) {
			size_t length = strcspn(at, " ");

			if (length > best_length && length <= path_length &&
			    !strncasecmp(path + path_length - length, at, length)) {
				best = format;
				best_length = length;
			}
			at += length;
		}
	}
	return best;
}

bool output_format__takes(const struct output_format *format, const char *name)
{
	for (const char *at = format->options; *at; at += strspn(at, " ")) {
		size_t length = strcspn(at, " ");

		if (length == strlen(name) && !memcmp(at, name, length))
			return true;
		at += length;
	}
	return false;
}
