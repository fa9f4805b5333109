/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Buffered output to a descriptor or to memory. The first error sticks and
 * later writes do nothing, so a writer checks once, with outbuf__flush().
 */
#ifndef FLAME_BASE_OUTBUF_H
#define FLAME_BASE_OUTBUF_H

#include <string.h>

#include "base/types.h"

#define OUTBUF_MEMORY (-1)

struct outbuf {
	char *data; /* with OUTBUF_MEMORY, all that was written */
	size_t length, cap;
	int fd; /* the caller's to close */
	int error;
};

static inline void outbuf__init(struct outbuf *out, int fd)
{
	*out = (struct outbuf){ .fd = fd };
}

/* Frees the buffer without flushing it. */
void outbuf__exit(struct outbuf *out);

/* Returns 0, or the first error of any write so far. */
int outbuf__flush(struct outbuf *out);

bool outbuf__make_room(struct outbuf *out, size_t size);

/* Room for @size bytes, or NULL after an error. Add what you used to ->length. */
static inline char *outbuf__reserve(struct outbuf *out, size_t size)
{
	if (unlikely(size >= out->cap - out->length) && !outbuf__make_room(out, size))
		return NULL;
	return out->data + out->length;
}

static inline void outbuf__write(struct outbuf *out, const void *bytes, size_t size)
{
	char *room = outbuf__reserve(out, size);

	if (room && size) {
		memcpy(room, bytes, size);
		out->length += size;
	}
}

static inline void outbuf__puts(struct outbuf *out, const char *text)
{
	outbuf__write(out, text, strlen(text));
}

static inline void outbuf__putc(struct outbuf *out, char c)
{
	outbuf__write(out, &c, 1);
}

/* Unsigned LEB128, as in DWARF and protocol buffers. */
static inline void outbuf__varint(struct outbuf *out, u64 value)
{
	u8 *start = (u8 *)outbuf__reserve(out, 10), *at = start;

	if (!start)
		return;
	for (; value >= 0x80; value >>= 7)
		*at++ = value | 0x80;
	*at++ = value;
	out->length += at - start;
}

void outbuf__decimal(struct outbuf *out, u64 value);
void outbuf__printf(struct outbuf *out, const char *format, ...) PRINTF(2, 3);

/* What a memory buffer holds, terminated; valid until the next write. NULL after an error. */
const char *outbuf__string(struct outbuf *out);

#endif
