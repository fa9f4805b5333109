// SPDX-License-Identifier: GPL-2.0-only
#include "base/text.h"

#include <unistr.h>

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

void text__put_printable(struct outbuf *out, const char *text)
{
	while (*text) {
		u32 character = text__next(&text);

		text__put(out, text__is_control(character) ? REPLACEMENT_CHARACTER : character);
	}
}
