/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reads a recording's bytes, in either byte order. A read past the end gives
 * zeros and sets ->failed, so a parser checks once.
 */
#ifndef FLAME_PERFDATA_BYTES_H
#define FLAME_PERFDATA_BYTES_H

#include <byteswap.h>
#include <string.h>

#include "base/types.h"

struct bytes {
	const char *at, *end;
	bool swap;
	bool failed;
};

static inline size_t bytes__left(const struct bytes *bytes)
{
	return bytes->end - bytes->at;
}

/* Steps over @size bytes and returns them, or NULL. */
static inline const char *bytes__take(struct bytes *bytes, u64 size)
{
	if (size > bytes__left(bytes) || !bytes->at) {
		bytes->at = bytes->end;
		bytes->failed = true;
		return NULL;
	}
	bytes->at += size;
	return bytes->at - size;
}

#define BYTES_READER(bits)                                        \
	static inline u##bits bytes__u##bits(struct bytes *bytes) \
	{                                                         \
		const char *at = bytes__take(bytes, (bits) / 8);  \
		u##bits value = 0;                                \
                                                                  \
		if (at)                                           \
			memcpy(&value, at, sizeof(value));        \
		return bytes->swap ? bswap_##bits(value) : value; \
	}

BYTES_READER(16)
BYTES_READER(32)
BYTES_READER(64)

/* The bytes from @offset on. */
static inline struct bytes bytes__from(struct bytes bytes, u64 offset)
{
	bytes__take(&bytes, offset);
	return bytes;
}

static inline u32 bytes__u32_at(struct bytes bytes, u64 offset)
{
	bytes__take(&bytes, offset);
	return bytes__u32(&bytes);
}

static inline u64 bytes__u64_at(struct bytes bytes, u64 offset)
{
	bytes__take(&bytes, offset);
	return bytes__u64(&bytes);
}

/* Steps over @size bytes and returns a reader of just those. */
static inline struct bytes bytes__slice(struct bytes *bytes, u64 size)
{
	const char *at = bytes__take(bytes, size);

	return (struct bytes){ at ?: bytes->at, bytes->at, bytes->swap, !at };
}

/* A string that ends in NUL; "" if it does not. */
static inline const char *bytes__string(struct bytes *bytes)
{
	size_t left = bytes__left(bytes);

	return bytes__take(bytes, (left ? strnlen(bytes->at, left) : 0) + 1) ?: "";
}

/* A string of perf's header: its padded length comes first. */
static inline const char *bytes__sized_string(struct bytes *bytes)
{
	u32 size = bytes__u32(bytes);
	struct bytes string = bytes__slice(bytes, size);

	return bytes__string(&string);
}

#endif
