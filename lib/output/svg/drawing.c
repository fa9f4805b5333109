// SPDX-License-Identifier: GPL-2.0-only
#include "output/svg/drawing.h"

#include <math.h>
#include <uniwidth.h>

#include "base/text.h"
#include "output/number.h"
#include "output/svg/xml.h"

#define ELLIPSIS ".."
#define MIN_LABEL 2 /* characters before the ellipsis */

/* Classes of widths that are no less than those of Verdana and of DejaVu Sans. */
static double ascii_width(u32 c)
{
	switch (c) {
	case 'i':
	case 'l':
	case '\'':
		return 0.28;
	case ' ':
	case ',':
	case '.':
	case 'f':
	case 'j':
		return 0.36;
	case '!':
	case '(':
	case ')':
	case '-':
	case '/':
	case ':':
	case ';':
	case 'I':
	case '[':
	case ']':
	case 'r':
	case 't':
		return 0.43;
	case 'c':
	case 's':
	case 'z':
		return 0.54;
	case '#':
	case '&':
	case '+':
	case '<' ... '>':
	case 'M':
	case '^':
	case 'w':
	case '~':
		return 0.84;
	case '%':
	case '@':
	case 'W':
	case 'm':
		return 1;
	default:
		return c >= 'A' && c <= 'Z' ? 0.73 : 0.63;
	}
}

/* Steps over one character. */
static double next_width(const struct drawing *drawing, const char **text)
{
	double fixed = drawing->picture.font_width;

	if ((u8) * *text < 0x80)
		return fixed > 0 ? (++*text, fixed) : ascii_width((u8) * (*text)++);

	u32 character = text__next(text);
	int columns = uc_width(character, "UTF-8");

	if (columns < 0 || columns > 1 || character == REPLACEMENT_CHARACTER)
		return 1.1;
	return columns * (fixed > 0 ? fixed : 0.7);
}

double drawing__text_width(const struct drawing *drawing, const char *text)
{
	double width = 0;

	while (*text)
		width += next_width(drawing, &text);
	return width;
}

const char *drawing__fit(const struct drawing *drawing, const char *text, double room)
{
	for (const char *next = text; *text; text = next) {
		room -= next_width(drawing, &next);
		if (room < 0)
			break;
	}
	return text;
}

void drawing__put_span(const char *text, const char *end, struct outbuf *out)
{
	while (text < end)
		xml__put_character(out, (u8)*text < 0x80 ? (u8)*text++ : text__next(&text));
}

void drawing__put_fitted(const struct drawing *drawing, const char *text, double room,
			 struct outbuf *out)
{
	if (!*drawing__fit(drawing, text, room)) {
		xml__put_text(out, text);
		return;
	}

	const char *end =
		drawing__fit(drawing, text, room - drawing__text_width(drawing, ELLIPSIS));

	if (end - text >= MIN_LABEL) {
		drawing__put_span(text, end, out);
		outbuf__puts(out, ELLIPSIS);
	}
}

void drawing__put_length(struct outbuf *out, const char *name, double pixels)
{
	outbuf__putc(out, ' ');
	outbuf__puts(out, name);
	outbuf__puts(out, "=\"");
	number__put_fixed(out, pixels, 1);
	outbuf__putc(out, '"');
}

void drawing__put_count(const struct drawing *drawing, const struct amount *amount, double scale,
			struct outbuf *out)
{
	const struct layout *layout = &drawing->layout;
	double count = layout__count(layout, amount) * scale * drawing->picture.factor;

	/* A double cannot hold every large weight of folded text. */
	if (count >= 0x1p53 && count == (double)amount->weight)
		number__put_scaled(out, amount->weight, 0, true);
	else if (layout->event->decimals || fmod(drawing->picture.factor, 1) > 0)
		number__put_rounded(out, count, 3);
	else
		number__put_grouped(out, count);
	outbuf__putc(out, ' ');
}
