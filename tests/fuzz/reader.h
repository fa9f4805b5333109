/* SPDX-License-Identifier: GPL-2.0-only */
/* What the targets of the readers share. */
#ifndef FLAME_TESTS_FUZZ_READER_H
#define FLAME_TESTS_FUZZ_READER_H

#include "embed/embed.h"
#include "input/readers.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Whatever is accepted must be a complete profile, which embed__write() checks. */
static inline void check_profile(struct profile *profile)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (timeline__sort(&profile->timeline) || embed__write(profile, &out))
		abort();
}

/* Gives @data to @reader, whatever it looks like, and to the reader that it looks meant for. */
static inline int fuzz_reader(const u8 *data, size_t size,
			      int (*reader)(struct lines *lines, struct profile *profile))
{
	struct input input = {
		"fuzz", -1, (const char *)data, size, .keep_order = size & 1, .label_cpus = size & 2
	};
	struct profile forced CLEANUP(profile__exit) = {};
	struct profile chosen CLEANUP(profile__exit) = {};
	struct lines lines CLEANUP(lines__exit) = {};
	struct error error;

	if (profile__init(&forced) || profile__init(&chosen) || lines__init(&lines, &input, &error))
		return 0;
	forced.timeline.budget = 8;
	if (!reader(&lines, &forced) && !lines__finish(&lines, &forced))
		check_profile(&forced);
	if (!input__read(&input, &chosen, &error))
		check_profile(&chosen);
	return 0;
}

#endif
