// SPDX-License-Identifier: GPL-2.0-only
#include "base/outbuf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FILE_BUFFER 65536
#define MEMORY_BUFFER 256

void outbuf__exit(struct outbuf *out)
{
	free(out->data);
	outbuf__init(out, out->fd);
}

int outbuf__flush(struct outbuf *out)
{
	if (out->fd == OUTBUF_MEMORY)
		return out->error;
	for (size_t done = 0; !out->error && done < out->length;) {
		ssize_t n = write(out->fd, out->data + done, out->length - done);

		if (n >= 0)
			done += n;
		else if (errno != EINTR)
			out->error = -errno;
	}
	out->length = 0;
	return out->error;
}

bool outbuf__make_room(struct outbuf *out, size_t size)
{
	if (outbuf__flush(out))
		return false;
	if (size < out->cap - out->length)
		return true;

	size_t cap = out->fd == OUTBUF_MEMORY ? MEMORY_BUFFER + out->cap * 2 : FILE_BUFFER;

	if (cap <= out->length + size)
		cap = out->length + size + 1;

	char *data = size < SIZE_MAX / 2 ? realloc(out->data, cap) : NULL;

	if (!data) {
		out->error = -ENOMEM;
		return false;
	}
	out->data = data;
	out->cap = cap;
	return true;
}

void outbuf__decimal(struct outbuf *out, u64 value)
{
	char digits[20], *at = digits + sizeof(digits);

	do {
		*--at = (char)('0' + value % 10);
	} while (value /= 10);
	outbuf__write(out, at, digits + sizeof(digits) - at);
}

void outbuf__printf(struct outbuf *out, const char *format, ...)
{
	size_t size = 128;

	for (char *room; (room = outbuf__reserve(out, size));) {
		va_list args;

		va_start(args, format);
		int length = vsnprintf(room, size, format, args);
		va_end(args);

		if (length < 0) {
			out->error = -EOVERFLOW;
			return;
		}
		if ((size_t)length < size) {
			out->length += length;
			return;
		}
		size = (size_t)length + 1;
	}
}

const char *outbuf__string(struct outbuf *out)
{
	char *end = outbuf__reserve(out, 1);

	if (!end || out->error)
		return NULL;
	*end = '\0';
	return out->data;
}
