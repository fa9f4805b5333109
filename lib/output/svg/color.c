// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/color.h"

#include <stdlib.h>

u32 color__mix(u32 from, u32 to, u32 part)
{
	u32 color = 0;

	for (u32 shift = 0; shift < 24; shift += 8)
		color |= ((u8)(from >> shift) * (256 - part) + (u8)(to >> shift) * part) >>
			 8 << shift;
	return color;
}

bool color__is_dark(u32 color)
{
	return 3 * (u8)(color >> 16) + 6 * (u8)(color >> 8) + (u8)color < 900;
}

int color__parse(const char *text)
{
	if (text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") == 6 && !text[7])
		return (int)strtol(text + 1, NULL, 16);
	if (strncmp(text, "rgb(", 4) != 0)
		return -EINVAL;

	int color = 0;

	text += 4;
	for (const char *separator = ",,)"; *separator; separator++) {
		char *end;
		long channel = strtol(text, &end, 10);

		if (end == text || channel < 0 || channel > 255 || *end != *separator)
			return -EINVAL;
		color = color << 8 | (int)channel;
		text = end + 1;
	}
	return *text ? -EINVAL : color;
}

void color__put(struct outbuf *out, u32 color)
{
	outbuf__puts(out, "rgb(");
	for (int shift = 16; shift >= 0; shift -= 8) {
		outbuf__decimal(out, (u8)(color >> shift));
		outbuf__putc(out, shift ? ',' : ')');
	}
}
