// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/to_pipe.h"

#include "perfdata/sample_record.h"

#define MAX_BODY (UINT16_MAX - 16)

/* What is written here keeps the recording's byte order. */
struct pipe_writer {
	struct outbuf *out;
	bool swap;
};

static void put_number(const struct pipe_writer *writer, u64 value, size_t size)
{
	bool big_endian = (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != writer->swap;

	for (size_t i = 0; i < size; i++)
		outbuf__putc(writer->out, (char)(value >> 8 * (big_endian ? size - 1 - i : i)));
}

static void put_header(const struct pipe_writer *writer, u32 type, u16 misc, size_t body_size)
{
	put_number(writer, type, 4);
	put_number(writer, misc, 2);
	put_number(writer, sizeof(struct perf_event_header) + body_size, 2);
}

static void put_bytes(const struct pipe_writer *writer, struct bytes bytes)
{
	outbuf__write(writer->out, bytes.at, bytes__left(&bytes));
}

/* In a file's header these are records already, but for their type. */
static void put_build_ids(const struct pipe_writer *writer, struct bytes list)
{
	while (bytes__left(&list)) {
		bytes__u32(&list);

		u16 misc = bytes__u16(&list), size = bytes__u16(&list);
		struct bytes body = bytes__slice(&list, size - sizeof(struct perf_event_header));

		if (body.failed)
			return;
		put_header(writer, PERF_RECORD_HEADER_BUILD_ID, misc, bytes__left(&body));
		put_bytes(writer, body);
	}
}

static void put_tracing_data(const struct pipe_writer *writer, struct bytes data)
{
	size_t padding = -bytes__left(&data) % 8;

	put_header(writer, PERF_RECORD_HEADER_TRACING_DATA, 0, 8);
	put_number(writer, bytes__left(&data) + padding, 4);
	put_number(writer, 0, 4);
	put_bytes(writer, data);
	put_number(writer, 0, padding);
}

/* In a pipe, perf has made up a name for the first event before it reads this feature. */
static void put_names(const struct pipe_writer *writer, struct bytes events)
{
	u32 nr = bytes__u32(&events), attr_size = bytes__u32(&events);

	for (u32 i = 0; i < nr && !events.failed; i++) {
		bytes__take(&events, attr_size);

		u64 nr_ids = bytes__u32(&events);
		const char *name = bytes__sized_string(&events);
		struct bytes ids = bytes__slice(&events, nr_ids * sizeof(u64));
		size_t length = strlen(name), padding = 8 - length % 8;

		/* An id of 0 stands for the first. */
		if (events.failed || (i && !nr_ids))
			continue;
		put_header(writer, PERF_RECORD_EVENT_UPDATE, 0, 16 + length + padding);
		put_number(writer, PERF_EVENT_UPDATE__NAME, 8);
		put_number(writer, bytes__u64(&ids), 8);
		outbuf__write(writer->out, name, length);
		put_number(writer, 0, padding);
	}
}

static void put_description(const struct pipe_writer *writer, const struct header *header)
{
	/* What we read, and the events' names and groups. perf refuses unknown ones. */
	static const enum feature features[] = {
		FEATURE_HOSTNAME,     FEATURE_OSRELEASE,  FEATURE_ARCH,	      FEATURE_NRCPUS,
		FEATURE_CPUDESC,      FEATURE_CMDLINE,	  FEATURE_EVENT_DESC, FEATURE_GROUP_DESC,
		FEATURE_CPU_PMU_CAPS, FEATURE_CLOCK_DATA,
	};

	array__for_each(attr, &header->attrs) {
		put_header(writer, PERF_RECORD_HEADER_ATTR, 0,
			   bytes__left(&attr->attr) + bytes__left(&attr->ids));
		put_bytes(writer, attr->attr);
		put_bytes(writer, attr->ids);
	}
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		struct bytes feature = header->features[features[i]];

		if (!bytes__left(&feature) || bytes__left(&feature) > MAX_BODY)
			continue;
		put_header(writer, PERF_RECORD_HEADER_FEATURE, 0, 8 + bytes__left(&feature));
		put_number(writer, features[i], 8);
		put_bytes(writer, feature);
	}
	put_names(writer, header->features[FEATURE_EVENT_DESC]);
	if (header->features[FEATURE_TRACING_DATA].at)
		put_tracing_data(writer, header->features[FEATURE_TRACING_DATA]);
	put_build_ids(writer, header->features[FEATURE_BUILD_ID]);
}

bool session__fits_pipe(const struct session *session)
{
	const struct header *header = &session->header;

	array__for_each(attr, &header->attrs) {
		if (bytes__left(&attr->attr) + bytes__left(&attr->ids) > MAX_BODY)
			return false;
	}
	/* perf cannot parse their raw data in a pipe of the other byte order. */
	if (session->swap && header->features[FEATURE_TRACING_DATA].at)
		return false;
	return session->extents.nr == 1 && !header->has_trace &&
	       bytes__left(&header->features[FEATURE_EVENT_DESC]) <= MAX_BODY;
}

int session__write_pipe(const struct session *session, struct outbuf *out, bool (*stop)(void))
{
	struct record_reader reader CLEANUP(record_reader__exit);
	struct pipe_writer writer = { out, session->swap };
	struct record record;
	int more;

	session__init_reader(session, &reader);
	put_number(&writer, PERF_MAGIC, 8);
	put_number(&writer, PIPE_HEADER_SIZE, 8);
	if (!session->header.pipe_format)
		put_description(&writer, &session->header);
	while ((more = record_reader__next(&reader, &record)) > 0 && !out->error) {
		if (stop && stop())
			return outbuf__flush(out) ?: -EINTR;
		record__write_trimmed(&record, &session->header, out);
	}
	if (more < 0 || session->damage)
		put_header(&writer, PERF_RECORD_SAMPLE, 0, 8);
	return outbuf__flush(out);
}
