/* SPDX-License-Identifier: GPL-2.0-only */
/* Fields of a protocol buffer. An inner message is built in a memory buffer of its own. */
#ifndef FLAME_OUTPUT_PROTOBUF_H
#define FLAME_OUTPUT_PROTOBUF_H

#include "base/outbuf.h"

/* Zero is the default, and is left out. */
static inline void protobuf__number(struct outbuf *out, u32 field, u64 value)
{
	if (value) {
		outbuf__varint(out, field << 3);
		outbuf__varint(out, value);
	}
}

/* Writes @inner as a message, a string or packed numbers, and empties it. Its error passes on. */
static inline void protobuf__nest(struct outbuf *out, u32 field, struct outbuf *inner)
{
	outbuf__varint(out, field << 3 | 2);
	outbuf__varint(out, inner->length);
	outbuf__write(out, inner->data, inner->length);
	out->error = out->error ?: inner->error;
	inner->length = 0;
}

#endif
