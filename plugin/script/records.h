/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a recording's records in file order, through zstd if need be, in a
 * fixed amount of memory. Readers are independent of perf and of each other.
 */
#ifndef FLAME_SCRIPT_RECORDS_H
#define FLAME_SCRIPT_RECORDS_H

#include <perf/event.h>
#include <zstd.h>

#include "recording.h"

#define NO_TIME UINT64_MAX

/* Valid until the next one is read. */
struct record {
	u32 type;
	u16 misc;
	struct bytes bytes; /* all of it, header included */
	u64 offset; /* in its file, unless it was compressed */
	u64 time; /* 0 if it has none */
	s32 tid; /* of the task that caused it, for all but samples; -1 if not recorded */
};

#define RECORD_U32(record, kind, field) \
	bytes__u32_at((record)->bytes, offsetof(struct perf_record_##kind, field))
#define RECORD_U64(record, kind, field) \
	bytes__u64_at((record)->bytes, offsetof(struct perf_record_##kind, field))

/* Of PERF_RECORD_MMAP and PERF_RECORD_MMAP2. Empty if the record is too short. */
static inline const char *record__mapped_path(const struct record *record)
{
	struct bytes path =
		bytes__from(record->bytes, record->type == PERF_RECORD_MMAP ?
						   offsetof(struct perf_record_mmap, filename) :
						   offsetof(struct perf_record_mmap2, filename));

	return bytes__string(&path);
}

struct window {
	char *data;
	size_t start, end;
};

/* Set ->recording and leave the rest zero. */
struct record_reader {
	const struct recording *recording;
	u32 next_extent;
	const struct extent *extent;
	u64 offset; /* of the next byte to fetch */
	struct window file, inflated;
	ZSTD_DStream *inflater;
	ZSTD_inBuffer deflated;
	bool inflater_holds_more;

	/* perf sorts in rounds. On reading this far, it has delivered all up to ->delivered. */
	u64 delivered, round_end, latest;
};

/* Returns 1, 0 at the end, -EBADMSG where the recording is damaged, or -ENOMEM. */
int record_reader__next(struct record_reader *reader, struct record *record);

void record_reader__exit(struct record_reader *reader);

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

/* The hypervisor's mode is neither. */
static inline bool is_host_mode(u16 mode)
{
	return mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_KERNEL;
}

static inline bool is_guest_mode(u16 mode)
{
	return mode == PERF_RECORD_MISC_GUEST_USER || mode == PERF_RECORD_MISC_GUEST_KERNEL;
}

#endif
