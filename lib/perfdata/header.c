// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/header.h"

#define ATTR_DEFER_CALLCHAIN 38
#define ATTR_SAMPLE_ID_ALL 18

/* The fields that decide where a record's time lies. */
#define LAYOUT_BITS                                                                     \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)

void header__init(struct header *header, bool pipe_format)
{
	*header = (struct header){ .pipe_format = pipe_format, .timed = true, .one_layout = true };
	outbuf__init(&header->tracing_data, OUTBUF_MEMORY);
}

void header__exit(struct header *header)
{
	array__exit(&header->attrs);
	table__exit(&header->ids);
	arena__exit(&header->arena);
	outbuf__exit(&header->tracing_data);
}

/* The flags are a C bit field, which a big-endian compiler fills from each byte's top. */
static bool attr_flag(struct bytes attr, unsigned int bit)
{
	struct bytes flags =
		bytes__from(attr, offsetof(struct perf_event_attr, read_format) + 8 + bit / 8);
	const char *byte = bytes__take(&flags, 1);
	bool big_endian = (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != attr.swap;

	return byte && (u8)*byte >> (big_endian ? 7 - bit % 8 : bit % 8) & 1;
}

int header__add_attr(struct header *header, struct bytes attr, struct bytes ids)
{
	struct header_attr added = {
		.attr = attr,
		.ids = ids,
		.type = bytes__u32_at(attr, offsetof(struct perf_event_attr, type)),
		.config = bytes__u64_at(attr, offsetof(struct perf_event_attr, config)),
		.sample_type = bytes__u64_at(attr, offsetof(struct perf_event_attr, sample_type)),
		.read_format = bytes__u64_at(attr, offsetof(struct perf_event_attr, read_format)),
		.sample_id_all = attr_flag(attr, ATTR_SAMPLE_ID_ALL),
	};
	int index = array__push(&header->attrs, added);

	if (index < 0)
		return index;
	if ((added.sample_type ^ header->attrs.at[0].sample_type) & LAYOUT_BITS)
		header->one_layout = false;
	header->timed &= added.sample_id_all && added.sample_type & PERF_SAMPLE_TIME;
	header->defers_chains |= attr_flag(attr, ATTR_DEFER_CALLCHAIN);
	while (bytes__left(&ids) >= 8) {
		struct sample_id id = { bytes__u64(&ids), index };

		if (table__intern(&header->ids, &id, sizeof(id.id)) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int add_description(struct header *header, const struct record *record)
{
	struct bytes body = record__body(record);
	size_t size = bytes__left(&body);

	body.at = arena__string(&header->arena, body.at, size);
	if (!body.at)
		return -ENOMEM;
	body.end = body.at + size;
	if (record->type == PERF_RECORD_HEADER_ATTR) {
		struct bytes attr = bytes__slice(
			&body, bytes__u32_at(body, offsetof(struct perf_event_attr, size)));

		return header__add_attr(header, attr, body);
	}

	u64 feature = bytes__u64(&body);

	/* One with no content marks the last. */
	if (feature < NR_FEATURES && bytes__left(&body))
		header->features[feature] = body;
	return 0;
}

static int add_tracing_data(struct header *header, struct bytes piece)
{
	struct outbuf *all = &header->tracing_data;

	outbuf__write(all, piece.at, bytes__left(&piece));
	header->features[FEATURE_TRACING_DATA] =
		all->error ?
			(struct bytes){} :
			(struct bytes){ all->data, all->data + all->length, piece.swap, false };
	return all->error;
}

int header__process_record(struct header *header, const struct record *record)
{
	if (record->type == RECORD_PAYLOAD)
		return header->in_tracing_data ? add_tracing_data(header, record->bytes) : 0;
	header->in_tracing_data =
		header->pipe_format && record->type == PERF_RECORD_HEADER_TRACING_DATA;
	header->has_trace |= record->type == PERF_RECORD_AUXTRACE_INFO;
	/* Here pgoff is the address of the symbol that the name ends in. */
	if (record__is_mmap(record) &&
	    !strcmp(record__mapped_path(record), "[kernel.kallsyms]_text"))
		header->kernel_text = RECORD_U64(record, mmap, pgoff);
	if (header->pipe_format &&
	    (record->type == PERF_RECORD_HEADER_ATTR || record->type == PERF_RECORD_HEADER_FEATURE))
		return add_description(header, record);
	return 0;
}

int header__find_id(const struct header *header, u64 id)
{
	if (!header->ids.nr)
		return -ENOENT;

	const struct slot *slot =
		table_index__probe(&header->ids.index, &header->ids.raw, sizeof(struct sample_id),
				   &id, sizeof(id), hash__bytes(&id, sizeof(id)));

	return slot->row ? (int)header->ids.at[slot->row - 1].attr : -ENOENT;
}

static size_t size_of_fields(u64 sample_type, u64 fields)
{
	size_t size = 0;

	for (u64 bits = sample_type & fields; bits; bits &= bits - 1)
		size += 8;
	return size;
}

/*
 * Events whose layouts differ have PERF_SAMPLE_IDENTIFIER: first in a sample, else last.
 * Others have PERF_SAMPLE_ID, among the fields that they all share.
 */
const struct header_attr *header__attr_of(const struct header *header, const struct record *record)
{
	u64 type = header->attrs.at[0].sample_type;
	size_t offset = sizeof(struct perf_event_header);

	if (record->type != PERF_RECORD_SAMPLE)
		offset = bytes__left(&record->bytes) - 8;
	else if (!(type & PERF_SAMPLE_IDENTIFIER))
		offset += size_of_fields(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
						       PERF_SAMPLE_ADDR);

	int index = header->attrs.nr > 1 ?
			    header__find_id(header, bytes__u64_at(record->bytes, offset)) :
			    0;

	return &header->attrs.at[index < 0 ? 0 : index];
}

void header__parse_id(const struct header *header, struct record *record)
{
	record->time = 0;
	record->tid = -1;
	if (record->type >= PERF_RECORD_USER_TYPE_START || !header->attrs.nr)
		return;

	const struct header_attr *attr =
		header->one_layout ? header->attrs.at : header__attr_of(header, record);
	u64 type = attr->sample_type;
	size_t offset;

	if (record->type == PERF_RECORD_SAMPLE) {
		offset = sizeof(struct perf_event_header) +
			 size_of_fields(type,
					PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID);
	} else if (attr->sample_id_all) {
		offset = bytes__left(&record->bytes) -
			 size_of_fields(type, PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
						      PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
						      PERF_SAMPLE_IDENTIFIER);
	} else {
		return;
	}
	if (type & PERF_SAMPLE_TID)
		record->tid = (s32)bytes__u32_at(record->bytes, offset - 4);
	if (type & PERF_SAMPLE_TIME)
		record->time = bytes__u64_at(record->bytes, offset);
	if (record->time == NO_TIME)
		record->time = 0;
}
