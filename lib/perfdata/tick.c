// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/tick.h"

/* More than all fields take when each is empty. perf does not mind what follows them. */
#define TICK_WORDS 32

void tick__write(const struct header *header, u64 time, u16 flags, struct outbuf *out)
{
	const struct header_attr *attr = header->attrs.at;
	u64 id = bytes__u64_at(attr->ids, 0), type = attr->sample_type, words[TICK_WORDS] = {};
	const struct {
		u64 bit, value;
	} fields[] = {
		{ PERF_SAMPLE_IDENTIFIER, id }, { PERF_SAMPLE_IP, 0 },	 { PERF_SAMPLE_TID, 0 },
		{ PERF_SAMPLE_TIME, time },	{ PERF_SAMPLE_ADDR, 0 }, { PERF_SAMPLE_ID, id },
		{ PERF_SAMPLE_STREAM_ID, id },	{ PERF_SAMPLE_CPU, 0 },	 { PERF_SAMPLE_PERIOD, 0 },
		{ PERF_SAMPLE_CALLCHAIN, 0 },
	};
	u64 *at = words + 1;

	*(struct perf_event_header *)words =
		(struct perf_event_header){ PERF_RECORD_SAMPLE, TICK_CPUMODE | flags,
					    sizeof(words) };
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		if (type & fields[i].bit)
			*at++ = fields[i].value;
	}
	/* Raw data ends on a word, after a size of four bytes. */
	if (type & PERF_SAMPLE_RAW)
		*(u32 *)at = sizeof(u32);
	outbuf__write(out, words, sizeof(words));
}
