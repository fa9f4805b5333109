// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/reader.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define WINDOW_SIZE (256 << 10) /* several records of the largest size */
#define HEADER_SIZE sizeof(struct perf_event_header)
#define RECORD_COMPRESSED2 83 /* from perf 6.16: the data's size comes first */

void record_reader__init(struct record_reader *reader, const struct extent *extents, u32 nr,
			 bool swap)
{
	*reader = (struct record_reader){
		.pipe = -1, .at_end = !nr, .swap = swap, .knows_order = true
	};
	if (nr) {
		reader->extent = extents;
		reader->last_extent = extents + nr - 1;
		reader->offset = extents->start;
	}
}

void record_reader__init_pipe(struct record_reader *reader, int fd)
{
	*reader = (struct record_reader){ .pipe = fd };
}

void record_reader__exit(struct record_reader *reader)
{
	free(reader->raw.data);
	free(reader->inflated.data);
	ZSTD_freeDStream(reader->inflater);
}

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

	while (!(taken = window__take(window, reader->swap, record)) &&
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
	struct bytes data = record__body(record);

	if (record->type == RECORD_COMPRESSED2)
		data = bytes__slice(&data, bytes__u64(&data));
	if (!reader->inflater)
		reader->inflater = ZSTD_createDStream();
	reader->deflated = (ZSTD_inBuffer){ data.at, bytes__left(&data), 0 };
	return reader->inflater ? 0 : -ENOMEM;
}

int record_reader__fill(struct record_reader *reader)
{
	struct window *window = &reader->raw;

	if (window__compact(window))
		return -ENOMEM;

	ssize_t got = read(reader->pipe, window->data + window->end, WINDOW_SIZE - window->end);

	if (got < 0)
		return errno == EINTR ? 0 : -errno;
	window->end += got;
	reader->at_end = !got;
	/* The pipe's header is gone, but the type of a record is a small number. */
	if (!reader->knows_order && window->end >= HEADER_SIZE) {
		reader->swap = ((struct perf_event_header *)window->data)->type > UINT16_MAX;
		reader->knows_order = true;
	}
	return 0;
}

/* Returns 1, 0 at the end, or a negative errno. */
static int fetch(struct record_reader *reader)
{
	struct window *window = &reader->raw;
	bool inside_record = window->start != window->end || reader->payload;

	if (reader->at_end)
		return inside_record || reader->inflated.start != reader->inflated.end ? -EBADMSG :
											 0;
	if (reader->pipe >= 0)
		return -EAGAIN;
	if (reader->offset >= reader->extent->end) {
		if (inside_record || reader->offset > reader->extent->end)
			return -EBADMSG;
		reader->inflated.start = reader->inflated.end;
		if (reader->extent == reader->last_extent)
			return 0;
		reader->offset = (++reader->extent)->start;
		if (reader->inflater)
			ZSTD_DCtx_reset(reader->inflater, ZSTD_reset_session_only);
		return 1;
	}
	if (window__compact(window))
		return -ENOMEM;

	u64 size = MIN(reader->extent->end - reader->offset, WINDOW_SIZE - window->end);
	ssize_t got =
		pread(reader->extent->fd, window->data + window->end, size, (off_t)reader->offset);

	if (got <= 0)
		return -EBADMSG;
	window->end += got;
	reader->offset += got;
	return 1;
}

/* Returns whether the window holds any of it. */
static bool take_payload(struct record_reader *reader, struct record *record)
{
	struct window *window = &reader->raw;
	const char *at = window->data + window->start;
	size_t size = MIN(reader->payload, window->end - window->start);

	*record = (struct record){ RECORD_PAYLOAD, .bytes = { at, at + size, reader->swap } };
	window->start += size;
	reader->payload -= size;
	return size;
}

static void expect_payload(struct record_reader *reader, const struct record *record)
{
	struct record skipped;

	if (record->type == PERF_RECORD_HEADER_TRACING_DATA)
		reader->payload = RECORD_U32(record, header_tracing_data, size);
	if (record->type != PERF_RECORD_AUXTRACE)
		return;
	reader->payload = RECORD_U64(record, auxtrace, size);
	if (reader->pipe < 0) {
		take_payload(reader, &skipped);
		reader->offset = saturating_add(reader->offset, reader->payload);
		reader->payload = 0;
	}
}

int record_reader__next(struct record_reader *reader, struct record *record)
{
	for (;;) {
		int status = reader->inflater ? next_inflated(reader, record) : 0;

		if (status)
			return status;
		status = unlikely(reader->payload) ?
				 take_payload(reader, record) :
				 window__take(&reader->raw, reader->swap, record);
		if (!status) {
			status = fetch(reader);
			if (status > 0)
				continue;
		}
		if (status <= 0 || record->type < PERF_RECORD_USER_TYPE_START)
			return status;
		expect_payload(reader, record);
		if (record->type != PERF_RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2)
			return 1;
		if (start_inflating(reader, record))
			return -ENOMEM;
	}
}
