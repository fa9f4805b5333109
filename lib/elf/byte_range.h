/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads bytes of a file. Past the end all is zero and nothing is left, so that loops end. */
#ifndef FLAME_ELF_BYTE_RANGE_H
#define FLAME_ELF_BYTE_RANGE_H

#include "base/types.h"

struct byte_range {
	const u8 *at, *end;
};

static inline size_t byte_range__size(struct byte_range bytes)
{
	return bytes.end - bytes.at;
}

/* Steps over @size bytes. Returns them, or NULL if there are fewer. */
static inline const u8 *byte_range__take(struct byte_range *bytes, u64 size)
{
	const u8 *start = bytes->at;
	bool fits = size <= byte_range__size(*bytes);

	/* An empty range may be NULL, to which not even zero can be added. */
	bytes->at = size < byte_range__size(*bytes) ? start + size : bytes->end;
	return fits ? start : NULL;
}

/* What lies from @offset on. */
static inline struct byte_range byte_range__from(struct byte_range bytes, u64 offset)
{
	byte_range__take(&bytes, offset);
	return bytes;
}

/* Keeps no more than the first @size bytes. */
static inline void byte_range__limit(struct byte_range *bytes, u64 size)
{
	if (size < byte_range__size(*bytes))
		bytes->end = bytes->at + size;
}

static inline u64 byte_range__number(struct byte_range *bytes, u64 size, bool big_endian)
{
	const u8 *digits = byte_range__take(bytes, size);
	u64 value = 0;

	for (u64 i = 0; digits && i < size; i++)
		value = value << 8 | digits[big_endian ? i : size - 1 - i];
	return value;
}

static inline u64 byte_range__number_at(struct byte_range bytes, u64 offset, u64 size,
					bool big_endian)
{
	byte_range__take(&bytes, offset);
	return byte_range__number(&bytes, size, big_endian);
}

static inline u64 byte_range__leb128(struct byte_range *bytes, bool is_signed)
{
	u64 value = 0;

	for (u64 shift = 0; bytes->at < bytes->end;) {
		u8 byte = *bytes->at++;

		if (shift < 64)
			value |= (u64)(byte & 0x7f) << shift;
		shift += 7;
		if (!(byte & 0x80))
			return is_signed && (byte & 0x40) && shift < 64 ? value | ~0ULL << shift :
									  value;
	}
	return 0;
}

/* It does not look for the end, since any number of names may be one long string. */
static inline const char *byte_range__string_at(struct byte_range strings, u64 offset)
{
	return offset < byte_range__size(strings) && !strings.end[-1] ?
		       (const char *)strings.at + offset :
		       "";
}

#endif
