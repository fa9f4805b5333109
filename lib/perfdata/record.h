/* SPDX-License-Identifier: GPL-2.0-only */
/* One record of perf's format, and the times that records have. */
#ifndef FLAME_PERFDATA_RECORD_H
#define FLAME_PERFDATA_RECORD_H

#include <perf/event.h>

#include "perfdata/bytes.h"

#define NO_TIME UINT64_MAX

/* Not a type of perf's: a piece of the data that follows some records, outside their size. */
#define RECORD_PAYLOAD UINT32_MAX

struct record {
	u32 type;
	u16 misc;
	struct bytes bytes; /* all of it, header included */
	u64 time; /* 0 if it has none */
	s32 tid; /* of the task that caused it; -1 if not recorded */
};

#define RECORD_U32(record, kind, field) \
	bytes__u32_at((record)->bytes, offsetof(struct perf_record_##kind, field))
#define RECORD_U64(record, kind, field) \
	bytes__u64_at((record)->bytes, offsetof(struct perf_record_##kind, field))

/* What follows the record's header. */
static inline struct bytes record__body(const struct record *record)
{
	return bytes__from(record->bytes, sizeof(struct perf_event_header));
}

static inline u16 record__cpumode(const struct record *record)
{
	return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static inline bool record__is_mmap(const struct record *record)
{
	return record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;
}

static inline bool record__is_switch(const struct record *record)
{
	return record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE;
}

/* Of an mmap record. Empty if the record is too short. */
static inline const char *record__mapped_path(const struct record *record)
{
	struct bytes path =
		bytes__from(record->bytes, record->type == PERF_RECORD_MMAP ?
						   offsetof(struct perf_record_mmap, filename) :
						   offsetof(struct perf_record_mmap2, filename));

	return bytes__string(&path);
}

/* The hypervisor's mode is neither. */
static inline bool is_host_mode(u16 mode)
{
	return mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_KERNEL;
}

static inline bool is_guest_mode(u16 mode)
{
	return mode == PERF_RECORD_MISC_GUEST_USER || mode == PERF_RECORD_MISC_GUEST_KERNEL;
}

/* Whether it changes what an address or a thread of the host is called. */
static inline bool record__changes_machine(const struct record *record)
{
	return !is_guest_mode(record__cpumode(record)) &&
	       (record__is_mmap(record) || record->type == PERF_RECORD_COMM ||
		record->type == PERF_RECORD_FORK || record->type == PERF_RECORD_EXIT ||
		record->type == PERF_RECORD_KSYMBOL || record->type == PERF_RECORD_BPF_EVENT);
}

/* perf gives its summed off-CPU samples times past all real ones. */
static inline bool is_real_time(u64 time)
{
	return time && time < NO_TIME << 32;
}

/* All zeros until a real time is added. */
struct time_span {
	u64 first, last;
};

static inline void time_span__add(struct time_span *span, u64 time)
{
	if (!is_real_time(time))
		return;
	if (!span->first || time < span->first)
		span->first = time;
	if (time > span->last)
		span->last = time;
}

#endif
