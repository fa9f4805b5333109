// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/xml.h"

#include "base/text.h"

static const char *const entities[128] = {
	['&'] = "&amp;", ['<'] = "&lt;",   ['>'] = "&gt;",   ['"'] = "&quot;",
	['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;",
};

static bool is_plain(u32 c)
{
	return c >= ' ' && c < 0x7f && !entities[c];
}

void xml__put_character(struct outbuf *out, u32 c)
{
	if (is_plain(c))
		outbuf__putc(out, (char)c);
	else if (c < ARRAY_SIZE(entities) && entities[c])
		outbuf__puts(out, entities[c]);
	else if (text__is_control(c) || c == 0xfffe || c == 0xffff)
		text__put(out, REPLACEMENT_CHARACTER);
	else
		text__put(out, c);
}

void xml__put_text(struct outbuf *out, const char *text)
{
	while (*text) {
		const char *start = text;

		while (is_plain((u8)*text))
			text++;
		outbuf__write(out, start, text - start);
		if (*text)
			xml__put_character(out, text__next(&text));
	}
}

void xml__put_attribute(struct outbuf *out, const char *name, const char *value)
{
	if (!value)
		return;
	outbuf__printf(out, " %s=\"", name);
	xml__put_text(out, value);
	outbuf__putc(out, '"');
}

void xml__put_comment_text(struct outbuf *out, const char *text)
{
	while (*text) {
		u32 c = text__next(&text);

		if (c == '"' || c == '\n' || c == '\t')
			outbuf__putc(out, (char)c);
		else
			xml__put_character(out, c);
		if (c == '-' && (*text == '-' || !*text))
			outbuf__putc(out, ' ');
	}
}
