// SPDX-License-Identifier: GPL-2.0-only
#include "switches.h"

#include "base/heap.h"

static bool is_before(const void *left, const void *right)
{
	const struct thread_switch *a = left, *b = right;

	return a->time != b->time ? a->time < b->time : a->sequence < b->sequence;
}

static int queue(struct switches *switches, const struct record *record)
{
	struct thread_switch added = { record->time, switches->nr_read++, record->tid, SWITCH_IN };

	switch (record->type) {
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
		if (record->misc & PERF_RECORD_MISC_SWITCH_OUT)
			added.transition = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ?
						   SWITCH_PREEMPTED :
						   SWITCH_OUT;
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		added.transition = record->type == PERF_RECORD_FORK ? THREAD_BEGINS : THREAD_ENDS;
		added.tid = (s32)RECORD_U32(record, fork, tid);
		break;
	default:
		return 0;
	}
	return added.time ? heap__push(&switches->heap, &added, is_before) : 0;
}

int switches__next(struct switches *switches, u64 time, struct thread_switch *next)
{
	while (!switches->at_end && switches->reader.delivered < time) {
		struct record record;
		int status = record_reader__next(&switches->reader, &record);

		/* Damage is the survey's to report. */
		switches->at_end = status <= 0;
		if (status == -ENOMEM || (status > 0 && queue(switches, &record)))
			return -ENOMEM;
	}
	if (!switches->heap.nr || switches->heap.at[0].time > time)
		return 0;
	*next = switches->heap.at[0];
	heap__pop(&switches->heap, is_before);
	return 1;
}

void switches__exit(struct switches *switches)
{
	record_reader__exit(&switches->reader);
	array__exit(&switches->heap);
}
