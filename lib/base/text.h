/* SPDX-License-Identifier: GPL-2.0-only */
/* Names are arbitrary bytes. This reads them as text, for every writer. */
#ifndef FLAME_BASE_TEXT_H
#define FLAME_BASE_TEXT_H

#include "base/outbuf.h"

#define REPLACEMENT_CHARACTER 0xfffd
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Decodes one character and steps over it. Bad UTF-8 gives U+FFFD. Not for use at the NUL. */
u32 text__next(const char **text);

/* Writes one character as UTF-8. */
void text__put(struct outbuf *out, u32 character);

/* Whether @character would steer a terminal, or reorder the text around it. */
bool text__is_control(u32 character);

/* Writes @text for a terminal: valid UTF-8 on one line, with U+FFFD for control characters. */
void text__put_printable(struct outbuf *out, const char *text);

/* The same for the start that fits in @room columns. Returns its width; @out may be NULL. */
u32 text__put_start(struct outbuf *out, const char *text, u32 room);

/* The same, with ".." at the end of a text that was cut. */
u32 text__put_cut(struct outbuf *out, const char *text, u32 room);

#endif
