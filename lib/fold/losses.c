// SPDX-License-Identifier: GPL-2.0-only
#include "fold/losses.h"

#include <sys/param.h>

#include "perfdata/sample_record.h"

#define MISC_LOST_BY_FILTER (1U << 15) /* dropped on purpose, by perf record --filter */

void losses__init(struct losses *losses, struct fold_stats *stats, const struct header *header)
{
	*losses = (struct losses){ .stats = stats };
	array__for_each(attr, &header->attrs)
		losses->told_twice |= !!(attr->read_format & FORMAT_LOST);
}

void losses__exit(struct losses *losses)
{
	table__exit(&losses->throttled);
}

static u64 total(const struct losses *losses)
{
	return losses->told_twice ? MAX(losses->by_buffer, losses->by_event) :
				    saturating_add(losses->by_buffer, losses->by_event);
}

static void add_lost(struct losses *losses, u64 *sum, u64 more)
{
	u64 before = total(losses);

	*sum = saturating_add(*sum, more);
	fold_stats__add(losses->stats, COUNT_LOST, total(losses) - before);
}

static int process_throttle(struct losses *losses, const struct record *record)
{
	struct throttled key = { .id = RECORD_U64(record, throttle, id) };
	u64 time = RECORD_U64(record, throttle, time);
	int index = table__intern(&losses->throttled, &key, sizeof(key.id));

	if (index < 0)
		return index;

	struct throttled *event = &losses->throttled.at[index];

	if (record->type == PERF_RECORD_THROTTLE) {
		fold_stats__add(losses->stats, COUNT_THROTTLES, 1);
		event->since = time;
	} else if (event->since && event->since < time) {
		fold_stats__add(losses->stats, COUNT_THROTTLED_TIME, time - event->since);
		event->since = 0;
	}
	return 0;
}

int losses__process_record(struct losses *losses, const struct record *record)
{
	if (record->type == PERF_RECORD_THROTTLE || record->type == PERF_RECORD_UNTHROTTLE)
		return process_throttle(losses, record);
	if (record->type == PERF_RECORD_LOST)
		add_lost(losses, &losses->by_buffer, RECORD_U64(record, lost, lost));
	if (record->type == PERF_RECORD_LOST_SAMPLES && !(record->misc & MISC_LOST_BY_FILTER))
		add_lost(losses, &losses->by_event, RECORD_U64(record, lost_samples, lost));
	return 0;
}
