// SPDX-License-Identifier: GPL-2.0-only
#include "input/input.h"

#include "input/readers.h"

/* The first row that matches reads the input. */
static const struct input_format {
	bool (*matches)(const struct lines *lines); /* by the first block; NULL matches all */
	int (*read)(struct lines *lines, struct profile *profile);
} input_formats[] = {
	{ recording__matches, recording__hand_on },
	{ unreadable__matches, unreadable__refuse },
	{ svg__matches, svg__read },
	{ json__matches, json__read },
	{ pprof__matches, pprof__read },
	{ bpftrace__matches, bpftrace__read },
	{ counted_stacks__matches, counted_stacks__read },
	{ perf_text__matches, perf_text__read },
	{ binary__matches, binary__refuse },
	{ NULL, folded_text__read },
};

int input__read(const struct input *input, struct profile *profile, struct error *error)
{
	struct lines lines CLEANUP(lines__exit) = {};
	const struct input_format *format = input_formats;
	int err = lines__init(&lines, input, error);

	if (err)
		return err;
	while (format->matches && !format->matches(&lines))
		format++;
	return format->read(&lines, profile) ?: lines__finish(&lines, profile);
}
