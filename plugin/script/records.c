// SPDX-License-Identifier: GPL-2.0-only
#include "records.h"

#include <unistd.h>

#define WINDOW_SIZE (256 << 10) /* several records of the largest size */
#define HEADER_SIZE sizeof(struct perf_event_header)
#define RECORD_COMPRESSED2 83 /* from perf 6.16: the data's size comes first */

static int window__compact(struct window *window)
{
	if (!window->data)
		window->data = malloc(WINDOW_SIZE);
	if (!window->data)
		return -ENOMEM;
	window->end -= window->start;
	memmove(window->data, window->data + window->start, window->end);
	window->start = 0;
	return 0;
}

/* Returns 1, 0 if the window does not hold a whole record, or -EBADMSG. */
static inline int window__take(struct window *window, bool swap, struct record *record)
{
	size_t left = window->end - window->start;

	if (left < HEADER_SIZE)
		return 0;

	const char *at = window->data + window->start;
	struct bytes header = { at, at + HEADER_SIZE, swap, false };

	record->type = bytes__u32(&header);
	record->misc = bytes__u16(&header);

	u16 size = bytes__u16(&header);

	if (size < HEADER_SIZE)
		return -EBADMSG;
	if (size > left)
		return 0;
	record->bytes = (struct bytes){ at, at + size, swap, false };
	window->start += size;
	return 1;
}

static int next_inflated(struct record_reader *reader, struct record *record)
{
	struct window *window = &reader->inflated;
	int taken;

	while (!(taken = window__take(window, reader->recording->swap, record)) &&
	       (reader->deflated.pos < reader->deflated.size || reader->inflater_holds_more)) {
		if (window__compact(window))
			return -ENOMEM;

		ZSTD_outBuffer out = { window->data, WINDOW_SIZE, window->end };

		if (ZSTD_isError(ZSTD_decompressStream(reader->inflater, &out, &reader->deflated)))
			return -EBADMSG;
		window->end = out.pos;
		reader->inflater_holds_more = out.pos == out.size;
	}
	return taken;
}

static int start_inflating(struct record_reader *reader, const struct record *record)
{
	struct bytes data = bytes__from(record->bytes, HEADER_SIZE);

	if (record->type == RECORD_COMPRESSED2)
		data = bytes__slice(&data, bytes__u64(&data));
	if (!reader->inflater)
		reader->inflater = ZSTD_createDStream();
	reader->deflated = (ZSTD_inBuffer){ data.at, bytes__left(&data), 0 };
	return reader->inflater ? 0 : -ENOMEM;
}

/* Returns 1, 0 after the last extent, or a negative errno. */
static int fetch(struct record_reader *reader)
{
	struct window *window = &reader->file;

	if (window__compact(window))
		return -ENOMEM;
	while (!reader->extent || reader->offset >= reader->extent->end) {
		if (window->end || (reader->extent && reader->offset > reader->extent->end))
			return -EBADMSG;
		if (reader->next_extent == reader->recording->extents.nr)
			return 0;
		reader->extent = &reader->recording->extents.at[reader->next_extent++];
		reader->offset = reader->extent->start;
		reader->inflated.start = reader->inflated.end;
		if (reader->inflater)
			ZSTD_DCtx_reset(reader->inflater, ZSTD_reset_session_only);
	}

	u64 size = reader->extent->end - reader->offset;

	if (size > WINDOW_SIZE - window->end)
		size = WINDOW_SIZE - window->end;

	ssize_t got =
		pread(reader->extent->fd, window->data + window->end, size, (off_t)reader->offset);

	if (got <= 0)
		return -EBADMSG;
	window->end += got;
	reader->offset += got;
	return 1;
}

/* Two kinds of record are followed by data that their size does not count. */
static void skip_payload(struct record_reader *reader, const struct record *record)
{
	struct window *window = &reader->file;
	u64 size = record->type == PERF_RECORD_AUXTRACE ?
			   RECORD_U64(record, auxtrace, size) :
			   RECORD_U32(record, header_tracing_data, size);

	if (size <= window->end - window->start) {
		window->start += size;
	} else {
		reader->offset =
			saturating_add(reader->offset, size - (window->end - window->start));
		window->start = window->end;
	}
}

static int next_record(struct record_reader *reader, struct record *record)
{
	for (;;) {
		int status = reader->inflater ? next_inflated(reader, record) : 0;

		if (status)
			return status;
		record->offset = reader->offset - (reader->file.end - reader->file.start);
		status = window__take(&reader->file, reader->recording->swap, record);
		if (!status) {
			status = fetch(reader);
			if (status > 0)
				continue;
		}
		if (status <= 0 || record->type < PERF_RECORD_USER_TYPE_START)
			return status;
		if (record->type == PERF_RECORD_AUXTRACE ||
		    record->type == PERF_RECORD_HEADER_TRACING_DATA)
			skip_payload(reader, record);
		if (record->type != PERF_RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2)
			return 1;
		if (start_inflating(reader, record))
			return -ENOMEM;
	}
}

static size_t size_of_fields(u64 sample_type, u64 fields)
{
	size_t size = 0;

	for (u64 bits = sample_type & fields; bits; bits &= bits - 1)
		size += 8;
	return size;
}

/* Events whose layouts differ have PERF_SAMPLE_IDENTIFIER: first in a sample, else last. */
static const struct recorded_event *event_of(const struct recording *recording,
					     const struct record *record)
{
	int index = 0;

	if (!recording->one_layout) {
		size_t offset = record->type == PERF_RECORD_SAMPLE ?
					HEADER_SIZE :
					bytes__left(&record->bytes) - 8;

		index = recording__event_of(recording, bytes__u64_at(record->bytes, offset));
	}
	return &recording->events.at[index < 0 ? 0 : index];
}

static void read_time_and_task(const struct recording *recording, struct record *record)
{
	const struct recorded_event *event = event_of(recording, record);
	u64 type = event->sample_type;
	size_t offset;

	if (record->type == PERF_RECORD_SAMPLE) {
		offset =
			HEADER_SIZE + size_of_fields(type, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP |
								   PERF_SAMPLE_TID);
	} else if (event->sample_id_all) {
		offset = bytes__left(&record->bytes) -
			 size_of_fields(type, PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
						      PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
						      PERF_SAMPLE_IDENTIFIER);
		if (type & PERF_SAMPLE_TID)
			record->tid = (s32)bytes__u32_at(record->bytes, offset - 4);
	} else {
		return;
	}
	if (type & PERF_SAMPLE_TIME)
		record->time = bytes__u64_at(record->bytes, offset);
	if (record->time == NO_TIME)
		record->time = 0;
}

int record_reader__next(struct record_reader *reader, struct record *record)
{
	int status = next_record(reader, record);

	if (status <= 0)
		return status;
	record->time = 0;
	record->tid = -1;
	if (record->type < PERF_RECORD_USER_TYPE_START && reader->recording->events.nr) {
		read_time_and_task(reader->recording, record);
		if (record->time > reader->latest)
			reader->latest = record->time;
	} else if (record->type == PERF_RECORD_FINISHED_ROUND &&
		   reader->recording->extents.nr == 1) {
		reader->delivered = reader->round_end;
		reader->round_end = reader->latest;
	}
	return 1;
}

void record_reader__exit(struct record_reader *reader)
{
	free(reader->file.data);
	free(reader->inflated.data);
	ZSTD_freeDStream(reader->inflater);
}
