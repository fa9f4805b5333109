/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From the words of perf script's text to rows of a profile. Text that was seen
 * before costs one look-up. Functions return the row's id or a negative errno.
 */
#ifndef FLAME_INPUT_PERF_WORDS_H
#define FLAME_INPUT_PERF_WORDS_H

#include "input/memo.h"
#include "input/perf/line.h"
#include "profile/profile.h"

struct text_event {
	string_id name; /* without the kind of core */
	u32 has_period;
	string_id
		sole_name; /* as printed, or 0 if it was printed in several ways; not in the key */
};

struct perf_words {
	struct profile *profile;
	struct memo frames, spellings[2];
	TABLE(struct text_event) events;
};

void perf_words__init(struct perf_words *words, struct profile *profile);
void perf_words__exit(struct perf_words *words);

/* The location of a frame's line; -EINVAL if it is none, and -EINPROGRESS for a cookie. */
int perf_words__location(struct perf_words *words, struct span line);

/* The location @id, with what the line of its source adds: "file.c:12 (inlined)". */
int perf_words__with_source(struct perf_words *words, location_id id, struct span line);

int perf_words__thread(struct perf_words *words, const struct perf_heading *heading);
int perf_words__event(struct perf_words *words, const struct perf_heading *heading);

/* Adds the events to the profile, now that their names are known. Returns 0 or -ENOMEM. */
int perf_words__finish(struct perf_words *words);

#endif
