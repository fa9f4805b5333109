/* SPDX-License-Identifier: GPL-2.0-only */
/* Any bytes as XML text, fit for an element or a double-quoted attribute. */
#ifndef FLAME_OUTPUT_XML_H
#define FLAME_OUTPUT_XML_H

#include "base/outbuf.h"

/* What XML cannot hold, and control characters, become U+FFFD. */
void xml__put_character(struct outbuf *out, u32 character);
void xml__put_text(struct outbuf *out, const char *text);

/* Writes ' NAME="VALUE"', or nothing if @value is NULL. */
void xml__put_attribute(struct outbuf *out, const char *name, const char *value);

/* Writes @text inside a comment, which it can neither end nor fill with markup. */
void xml__put_comment_text(struct outbuf *out, const char *text);

#endif
