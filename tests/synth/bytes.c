// SPDX-License-Identifier: GPL-2.0-only
/* Numbers, strings and attributes in the recording's byte order. */
#include <byteswap.h>

#include "synth.h"

u64 ordered(u64 value, size_t size)
{
	return synth.swapped ? bswap_64(value) >> (64 - 8 * size) : value;
}

void put_number(struct outbuf *out, u64 value, size_t size)
{
	size_t skip = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof(value) - size : 0;

	value = ordered(value, size);
	outbuf__write(out, (char *)&value + skip, size);
}

void put_zeros(struct outbuf *out, size_t size)
{
	char *room = outbuf__reserve(out, size);

	if (!room)
		die("out of memory");
	memset(room, 0, size);
	out->length += size;
}

void put_padded(struct outbuf *out, const char *text)
{
	outbuf__puts(out, text);
	put_zeros(out, 8 - strlen(text) % 8);
}

void put_hex(struct outbuf *out, const char *hex)
{
	for (; hex[0] && hex[1]; hex += 2)
		outbuf__putc(out, (char)parse_number((char[]){ '0', 'x', hex[0], hex[1], 0 }));
}

void put_attr(struct outbuf *out, const struct perf_event_attr *attr)
{
	struct perf_event_attr result = *attr;
	u8 *flags = (u8 *)&result + offsetof(struct perf_event_attr, read_format) + sizeof(u64);

	SET(result.type, attr->type);
	SET(result.size, attr->size);
	SET(result.config, attr->config);
	SET(result.sample_period, attr->sample_period);
	SET(result.sample_type, attr->sample_type);
	SET(result.read_format, attr->read_format);
	SET(result.branch_sample_type, attr->branch_sample_type);
	SET(result.sample_regs_user, attr->sample_regs_user);
	SET(result.sample_stack_user, attr->sample_stack_user);
	SET(result.sample_max_stack, attr->sample_max_stack);

	/* The other byte order fills each byte of a bit field from its other end. */
	for (size_t i = 0; synth.swapped && i < sizeof(u64); i++) {
		u8 reversed = 0;

		for (int bit = 0; bit < 8; bit++)
			reversed |= (flags[i] >> bit & 1) << (7 - bit);
		flags[i] = reversed;
	}
	outbuf__write(out, &result, PERF_ATTR_SIZE_VER7);
}

/* Fills in the header of the record that runs from @start to the end of @out. */
void set_header(struct outbuf *out, size_t start, u32 type, u16 misc)
{
	struct perf_event_header header;

	if (out->error || out->length - start > UINT16_MAX)
		die("the record is too long");
	SET(header.type, type);
	SET(header.misc, misc);
	SET(header.size, out->length - start);
	memcpy(out->data + start, &header, sizeof(header));
}
