// SPDX-License-Identifier: GPL-2.0-only
#include "output/json.h"

#include "base/text.h"

static bool is_plain(char c)
{
	return (u8)c >= ' ' && (u8)c < 0x7f && c != '"' && c != '\\';
}

void json__put_string(struct outbuf *out, const char *text)
{
	outbuf__putc(out, '"');
	for (;;) {
		const char *start = text;

		while (is_plain(*text))
			text++;
		outbuf__write(out, start, text - start);
		if (!*text)
			break;

		u32 character = text__next(&text);

		if (character == '"' || character == '\\')
			outbuf__putc(out, '\\');
		if (text__is_control(character))
			outbuf__printf(out, "\\u%04x", character);
		else
			text__put(out, character);
	}
	outbuf__putc(out, '"');
}
