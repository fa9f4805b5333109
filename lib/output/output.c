// SPDX-License-Identifier: GPL-2.0-only
#include "output/writers.h"

#include <strings.h>

const struct output_format output_formats[] = {
	{ "svg", ".svg", "flamegraph.svg", svg__write },
	{ "folded", ".folded .collapsed", NULL, folded__write },
	{ "top", ".top", NULL, top__write },
	{ "pprof", ".pprof .pb.gz", "profile.pb.gz", pprof__write },
	{ "firefox", ".firefox.json", "profile.firefox.json", firefox__write },
	{ "speedscope", ".speedscope.json .speedscope", "profile.speedscope.json",
	  speedscope__write },
	{ "callgrind", ".callgrind", NULL, callgrind__write },
	{ "dot", ".dot .gv", NULL, dot__write },
	{ "chrome", ".chrome.json .trace.json", "profile.trace.json", chrome__write },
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
