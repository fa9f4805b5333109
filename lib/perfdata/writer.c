// SPDX-License-Identifier: GPL-2.0-only
/* The layout is that of tools/perf/Documentation/perf.data-file-format.txt. */
#include "perfdata/writer.h"

#include <unistd.h>

#include "perfdata/build_ids.h"
#include "perfdata/sample_record.h"

#define DATA_SIZE_OFFSET 48
#define ROUND_LENGTH (100 * 1000 * 1000ULL) /* in nanoseconds */

static void write_word(struct outbuf *out, u64 word)
{
	outbuf__write(out, &word, sizeof(word));
}

static void write_bytes(struct outbuf *out, struct bytes bytes)
{
	outbuf__write(out, bytes.at, bytes__left(&bytes));
}

static void write_header(struct perf_writer *writer, u64 data_size, u64 features)
{
	const struct header *header = writer->header;
	u64 attr_size =
		(header->attrs.nr ? bytes__left(&header->attrs.at[0].attr) : 0) + SECTION_SIZE;
	u64 attrs_size = header->attrs.nr * attr_size, end = FILE_HEADER_SIZE + attrs_size;
	struct outbuf *out = &writer->out;
	u64 words[FILE_HEADER_SIZE / 8] = { PERF_MAGIC, FILE_HEADER_SIZE,
					    attr_size,	FILE_HEADER_SIZE,
					    attrs_size, writer->data_start,
					    data_size,	0,
					    0,		features };

	outbuf__write(out, words, sizeof(words));
	array__for_each(attr, &header->attrs) {
		write_bytes(out, attr->attr);
		write_word(out, end);
		write_word(out, bytes__left(&attr->ids));
		end += bytes__left(&attr->ids);
	}
	array__for_each(attr, &header->attrs)
		write_bytes(out, attr->ids);
}

void perf_writer__init(struct perf_writer *writer, const struct header *header, int fd)
{
	*writer = (struct perf_writer){
		header, { .fd = fd }, .build_ids.fd = OUTBUF_MEMORY, .held.fd = OUTBUF_MEMORY
	};
	writer->data_start = FILE_HEADER_SIZE;
	array__for_each(attr, &header->attrs)
		writer->data_start +=
			bytes__left(&attr->attr) + SECTION_SIZE + bytes__left(&attr->ids);
	write_header(writer, 0, 0);
}

void perf_writer__exit(struct perf_writer *writer)
{
	outbuf__exit(&writer->out);
	outbuf__exit(&writer->build_ids);
	outbuf__exit(&writer->held);
}

static void release_sample(struct perf_writer *writer)
{
	outbuf__write(&writer->out, writer->held.data, writer->held.length);
	writer->held.length = 0;
}

/* Rounds let a reader work in little memory. After each the file is valid, should we be killed. */
static void end_round(struct perf_writer *writer, u64 time)
{
	struct perf_event_header round = { PERF_RECORD_FINISHED_ROUND, .size = sizeof(round) };
	struct outbuf *out = &writer->out;

	writer->round_time = time;
	outbuf__write(out, &round, sizeof(round));
	if (outbuf__flush(out))
		return;

	u64 size = lseek(out->fd, 0, SEEK_CUR) - writer->data_start;

	if (pwrite(out->fd, &size, sizeof(size), DATA_SIZE_OFFSET) < 0)
		out->error = -errno;
}

void perf_writer__add(struct perf_writer *writer, const struct record *record)
{
	/* What has the time of the last sample may come before that is folded. */
	if (record->type == PERF_RECORD_SAMPLE || record->time > writer->held_record.time)
		release_sample(writer);
	if (record->type == PERF_RECORD_SAMPLE && record->time > writer->round_time + ROUND_LENGTH)
		end_round(writer, record->time);
	switch (record->type) {
	case PERF_RECORD_FINISHED_ROUND: /* we make our own */
	case PERF_RECORD_HEADER_ATTR:
	case PERF_RECORD_HEADER_FEATURE:
	case PERF_RECORD_HEADER_TRACING_DATA:
	case PERF_RECORD_HEADER_BUILD_ID:
	case RECORD_PAYLOAD:
		return; /* a file has these in its header */
	case PERF_RECORD_SAMPLE:
		time_span__add(&writer->times, record->time);
		write_bytes(&writer->held, record->bytes);
		writer->out.error = writer->out.error ?: writer->held.error;
		writer->held_record = *record;
		writer->held_record.bytes.at = writer->held.data;
		writer->held_record.bytes.end = writer->held.data + writer->held.length;
		return;
	default:
		write_bytes(&writer->out, record->bytes);
	}
}

static bool holds(const struct perf_writer *writer, const struct sample *sample)
{
	return writer->held.length && writer->held_record.time == sample->time &&
	       writer->held_record.tid == sample->tid;
}

void perf_writer__set_chain(struct perf_writer *writer, const struct sample *sample,
			    const u64 *chain, u32 nr)
{
	if (holds(writer, sample) &&
	    record__write_unwound(&writer->held_record, writer->header, chain, nr, &writer->out))
		writer->held.length = 0;
}

void perf_writer__drop(struct perf_writer *writer, const struct sample *sample)
{
	if (holds(writer, sample))
		writer->held.length = 0;
}

void perf_writer__add_build_id(struct perf_writer *writer, const char *path, const char *build_id,
			       bool kernel)
{
	build_id__write_record(path, build_id, kernel, &writer->build_ids);
}

static struct bytes bytes_of(const void *start, size_t size)
{
	return (struct bytes){ .at = start, .end = (const char *)start + size };
}

int perf_writer__finish(struct perf_writer *writer)
{
	struct outbuf *out = &writer->out;
	struct bytes features[NR_FEATURES];
	u64 present = 0;

	memcpy(features, writer->header->features, sizeof(features));
	features[FEATURE_BUILD_ID] =
		bytes_of(outbuf__string(&writer->build_ids), writer->build_ids.length);
	features[FEATURE_SAMPLE_TIME] = bytes_of(&writer->times, sizeof(writer->times));
	features[FEATURE_COMPRESSED] = (struct bytes){};
	array__for_each(attr, &writer->header->attrs) {
		if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
			features[FEATURE_BRANCH_STACK] = bytes_of("", 0);
	}
	for (int i = 0; i < NR_FEATURES; i++)
		present |= (u64) !!features[i].at << i;
	release_sample(writer);
	if (outbuf__flush(out) || writer->build_ids.error)
		return out->error ?: -ENOMEM;

	off_t data_end = lseek(out->fd, 0, SEEK_CUR);
	u64 offset = data_end + (u64)__builtin_popcountll(present) * SECTION_SIZE;

	for (int i = 0; i < NR_FEATURES; i++) {
		if (!features[i].at)
			continue;
		write_word(out, offset);
		write_word(out, bytes__left(&features[i]));
		offset += bytes__left(&features[i]);
	}
	for (int i = 0; i < NR_FEATURES; i++)
		write_bytes(out, features[i]);
	if (outbuf__flush(out) || data_end < 0 || lseek(out->fd, 0, SEEK_SET))
		return out->error ?: -errno;
	write_header(writer, data_end - writer->data_start, present);
	return outbuf__flush(out);
}
