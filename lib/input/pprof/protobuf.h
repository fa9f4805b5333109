/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the fields of a protocol buffer. */
#ifndef FLAME_INPUT_PPROF_PROTOBUF_H
#define FLAME_INPUT_PPROF_PROTOBUF_H

#include "embed/column.h"

enum wire_type {
	WIRE_VARINT,
	WIRE_FIXED64,
	WIRE_BYTES,
	WIRE_FIXED32 = 5
};

struct protobuf_field {
	u64 number;
	enum wire_type type;
	/* For a varint, the varint itself: so repeated numbers read alike, packed or not. */
	struct byte_cursor bytes;
};

static inline u64 protobuf__varint(struct byte_cursor *cursor)
{
	if (likely(cursor->at < cursor->end && *cursor->at < 0x80))
		return *cursor->at++;
	return byte_cursor__varint(cursor);
}

static inline bool protobuf__has_more(const struct byte_cursor *cursor)
{
	return cursor->at < cursor->end && !cursor->failed;
}

/* Takes the next field off @message. Returns false at its end, or with ->failed set. */
static inline bool protobuf__next(struct byte_cursor *message, struct protobuf_field *field)
{
	if (!protobuf__has_more(message))
		return false;

	u64 key = protobuf__varint(message), size = 0;

	*field = (struct protobuf_field){ key >> 3, key & 7, *message };
	if (field->type == WIRE_BYTES) {
		size = protobuf__varint(message);
		field->bytes.at = message->at;
	} else if (field->type == WIRE_VARINT) {
		protobuf__varint(message);
	} else {
		size = field->type == WIRE_FIXED64 ? 8 :
		       field->type == WIRE_FIXED32 ? 4 :
						     UINT64_MAX;
	}
	message->failed |= !field->number || size > (size_t)(message->end - message->at);
	if (message->failed)
		return false;
	field->bytes.end = message->at += size;
	return true;
}

/* The same for the next field that has @number. */
static inline bool protobuf__find(struct byte_cursor *message, u32 number,
				  struct protobuf_field *field)
{
	while (protobuf__next(message, field)) {
		if (field->number == number)
			return true;
	}
	return false;
}

/* The varints of a message, by the numbers of their fields; 0 for those that it lacks. */
struct protobuf_numbers {
	u64 of[16];
};

/* Returns whether @message is well formed. */
static inline bool protobuf__numbers(struct byte_cursor message, struct protobuf_numbers *numbers)
{
	*numbers = (struct protobuf_numbers){};
	for (struct protobuf_field field; protobuf__next(&message, &field);) {
		if (field.type == WIRE_VARINT && field.number < ARRAY_SIZE(numbers->of))
			numbers->of[field.number] = protobuf__varint(&field.bytes);
	}
	return !message.failed;
}

#endif
