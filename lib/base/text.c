// SPDX-License-Identifier: GPL-2.0-only
#include "base/text.h"

#include <stdlib.h>
#include <unistr.h>
#include <uniwidth.h>

u32 text__next(const char **text)
{
	ucs4_t character;

	*text += u8_mbtouc(&character, (const u8 *)*text, strnlen(*text, 4));
	return character;
}

void text__put(struct outbuf *out, u32 character)
{
	u8 bytes[4];
	int length = u8_uctomb(bytes, character, sizeof(bytes));

	if (length > 0)
		outbuf__write(out, bytes, length);
}

bool text__is_control(u32 c)
{
	return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

u32 text__put_start(struct outbuf *out, const char *text, u32 room)
{
	u32 width = 0;

	while (*text) {
		u32 character = text__next(&text);

		if (text__is_control(character))
			character = REPLACEMENT_CHARACTER;

		u32 more = character < 0x80 ? 1 : abs(uc_width(character, "UTF-8"));

		if (more > room - width)
			break;
		if (out)
			text__put(out, character);
		width += more;
	}
	return width;
}

u32 text__put_cut(struct outbuf *out, const char *text, u32 room)
{
	if (room == UINT32_MAX || room < 2 || text__put_start(NULL, text, UINT32_MAX) <= room)
		return text__put_start(out, text, room);

	u32 width = text__put_start(out, text, room - 2);

	outbuf__puts(out, "..");
	return width + 2;
}

void text__put_printable(struct outbuf *out, const char *text)
{
	text__put_start(out, text, UINT32_MAX);
}
