// SPDX-License-Identifier: GPL-2.0-only
#include "fold/cpu_watch.h"

#include <sys/param.h>

void cpu_watch__init(struct cpu_watch *watch, double percent, u64 window)
{
	*watch = (struct cpu_watch){ (u64)(MIN(percent, 1e9) / 100 * WATCH_SPAN), window,
				     .due = NO_TIME };
}

void cpu_watch__count(struct cpu_watch *watch, const struct sample *sample)
{
	const struct perf_event_attr *attr = sample->attr;
	bool is_software = attr->type == PERF_TYPE_SOFTWARE;
	u64 used;

	if (is_software && attr->config <= PERF_COUNT_SW_TASK_CLOCK)
		used = attr->freq && !(attr->sample_type & PERF_SAMPLE_PERIOD) ? 0 : sample->period;
	else if (is_software || attr->type == PERF_TYPE_TRACEPOINT || !attr->freq)
		return;
	else
		used = 0;
	/* The kinds of core of a hybrid CPU have an event each, for the same thing. */
	watch->attr = watch->attr ?: attr;
	if (!sample->pid || attr->type != watch->attr->type ||
	    (u32)attr->config != (u32)watch->attr->config)
		return; /* pid 0 is the idle loop */
	if (!used && attr->freq && attr->sample_freq)
		used = WATCH_SPAN / attr->sample_freq;
	watch->used[watch->step] = saturating_add(watch->used[watch->step], used);
}

void cpu_watch__step(struct cpu_watch *watch, u64 time)
{
	u64 used = 0;

	for (int i = 0; i < WATCH_STEPS; i++)
		used = saturating_add(used, watch->used[i]);
	watch->step = (watch->step + 1) % WATCH_STEPS;
	watch->used[watch->step] = 0;
	if ((used > watch->limit) == watch->in_episode)
		return;
	watch->in_episode = !watch->in_episode;
	if (watch->in_episode && watch->due == NO_TIME) {
		/* At the latest while a quarter of the window is still from before it. */
		watch->start = time - MIN(time, WATCH_SPAN);
		watch->due = MAX(time, watch->start + watch->window / 4 * 3);
	} else if (!watch->in_episode && watch->due != NO_TIME) {
		/* An episode that has ended is put in the middle. */
		u64 middle = watch->start + (time - watch->start) / 2;

		watch->due = MIN(watch->due, MAX(time, middle + watch->window / 2));
	}
}
