// SPDX-License-Identifier: GPL-2.0-only
#include "input/perf/samples.h"

#include "input/facts.h"

void perf_samples__init(struct perf_samples *samples, const struct input *input,
			struct profile *profile)
{
	*samples = (struct perf_samples){ .input = input,
					  .profile = profile,
					  .first_time = UINT64_MAX };
	perf_words__init(&samples->words, profile);
}

void perf_samples__exit(struct perf_samples *samples)
{
	perf_words__exit(&samples->words);
	call_chain__exit(&samples->chain);
	array__exit(&samples->waiting);
	table__exit(&samples->deferred);
}

static int add_labels(struct perf_samples *samples, s32 cpu)
{
	char text[16];

	if (!samples->input->label_cpus || cpu < 0)
		return 0;
	snprintf(text, sizeof(text), "%d", cpu);
	return profile__labels(samples->profile, 0, LABEL_CPU, text);
}

static int add_sample(struct perf_samples *samples, const struct text_sample *sample)
{
	struct profile *profile = samples->profile;
	int total = profile__add(profile, sample->total);
	u64 time = sample->time;

	if (total < 0)
		return total;
	if (sample->has_time) {
		samples->first_time = time < samples->first_time ? time : samples->first_time;
		samples->last_time = time > samples->last_time ? time : samples->last_time;
	} else if (samples->input->keep_order) {
		profile->timeline.untimed = true;
	} else {
		return 0;
	}
	return timeline__add(profile, (struct timeline_entry){ time, sample->total.weight, total, 1,
							       sample->cpu });
}

int perf_samples__add(struct perf_samples *samples, const struct perf_heading *heading, u64 number)
{
	int stack = call_chain__stack(&samples->chain, samples->profile, 0);

	if (stack < 0)
		return stack;
	if (unlikely(heading->is_deferred)) {
		struct deferred_chain chain = { heading->cookie, stack };

		return table__intern(&samples->deferred, &chain, sizeof(chain.cookie)) < 0 ?
			       -ENOMEM :
			       0;
	}

	int labels = add_labels(samples, heading->cpu);
	int thread = perf_words__thread(&samples->words, heading);
	int event = perf_words__event(&samples->words, heading);
	struct text_sample sample = {
		.total = { stack, thread, event, labels, 1,
			   heading->has_period ? heading->period : 1 },
		.time = heading->has_time ? heading->time : number,
		.cpu = heading->cpu,
		.has_time = heading->has_time,
		.cookie = heading->cookie,
	};

	if (labels < 0 || thread < 0 || event < 0)
		return -ENOMEM;
	if (unlikely(sample.cookie))
		return array__push(&samples->waiting, sample) < 0 ? -ENOMEM : 0;
	return add_sample(samples, &sample);
}

/* The frames of @top, on top of @base. */
static int join_stacks(struct perf_samples *samples, stack_id base, stack_id top)
{
	const struct stack *stacks = samples->profile->stacks.at;

	for (samples->chain.frames.nr = 0; top; top = stacks[top].parent) {
		if (array__push(&samples->chain.frames, stacks[top].location) < 0)
			return -ENOMEM;
	}
	return call_chain__stack(&samples->chain, samples->profile, base);
}

static int add_waiting(struct perf_samples *samples)
{
	u64 unmatched = 0, all = 0;

	array__for_each(sample, &samples->waiting) {
		int id = table__find(&samples->deferred, &sample->cookie, sizeof(sample->cookie));
		int stack = id < 0 ? (int)sample->total.stack :
				     join_stacks(samples, samples->deferred.at[id].stack,
						 sample->total.stack);

		unmatched += id < 0;
		sample->total.stack = stack;
		if (id == -ENOMEM || stack < 0 || add_sample(samples, sample))
			return -ENOMEM;
	}
	if (!unmatched)
		return 0;
	array__for_each(total, &samples->profile->totals)
		all += total->count;
	return profile__noticef(
		samples->profile, "deferred", unmatched, all,
		"Record without defer in --call-graph.",
		"of the samples lack their user frames: their deferred call chains are not in the text");
}

int perf_samples__finish(struct perf_samples *samples)
{
	if (add_waiting(samples) || (samples->first_time < samples->last_time &&
				     facts__set_time(samples->profile, FACT_DURATION,
						     samples->last_time - samples->first_time)))
		return -ENOMEM;
	return perf_words__finish(&samples->words);
}
