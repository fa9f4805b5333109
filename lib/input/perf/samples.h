/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds the samples of perf script's text to a profile. Functions return 0 or -ENOMEM. */
#ifndef FLAME_INPUT_PERF_SAMPLES_H
#define FLAME_INPUT_PERF_SAMPLES_H

#include "input/call_chain.h"
#include "input/input.h"
#include "input/perf/words.h"

struct text_sample {
	struct total total;
	u64 time;
	s32 cpu;
	bool has_time;
	u64 cookie; /* stands for the user's part of the stack, which is printed later; or 0 */
};

struct deferred_chain {
	u64 cookie;
	stack_id stack; /* not in the key */
};

struct perf_samples {
	const struct input *input;
	struct profile *profile;
	struct perf_words words;
	struct call_chain chain; /* the caller puts the next sample's frames here */
	u64 first_time, last_time;

	ARRAY(struct text_sample) waiting; /* those with a cookie */
	TABLE(struct deferred_chain) deferred;
};

void perf_samples__init(struct perf_samples *samples, const struct input *input,
			struct profile *profile);
void perf_samples__exit(struct perf_samples *samples);

/* Adds the sample, or the deferred chain, whose @heading is on line @number. */
int perf_samples__add(struct perf_samples *samples, const struct perf_heading *heading, u64 number);

int perf_samples__finish(struct perf_samples *samples);

#endif
