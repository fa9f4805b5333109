/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the SVG writer share. */
#ifndef FLAME_OUTPUT_DRAWING_H
#define FLAME_OUTPUT_DRAWING_H

#include "output/svg/layout.h"
#include "output/svg/name_files.h"
#include "output/svg/palette.h"

struct drawing {
	const struct profile *profile;
	struct picture picture; /* complete */
	struct layout layout;
	struct painter painter;
	struct name_files names;
	struct background background;
	ARRAY(u32) colors; /* of each box */
	struct outbuf label;
};

/* Each writes its part from @y downwards, and returns where it ends. */
double drawing__put_heading(const struct drawing *drawing, double y, struct outbuf *out);
double drawing__put_frames(struct drawing *drawing, double y, struct outbuf *out);
double drawing__put_footing(const struct drawing *drawing, double y, struct outbuf *out);

/* An estimate, in font sizes: there is no font to ask. */
double drawing__text_width(const struct drawing *drawing, const char *text);

/* Where @text must end to fit in @room font sizes. */
const char *drawing__fit(const struct drawing *drawing, const char *text, double room);

/* Writes @text as XML up to @end. */
void drawing__put_span(const char *text, const char *end, struct outbuf *out);

/* Writes @text as XML, cut with ".." to fit in @room font sizes. */
void drawing__put_fitted(const struct drawing *drawing, const char *text, double room,
			 struct outbuf *out);

/* Writes ' NAME="PIXELS"'. */
void drawing__put_length(struct outbuf *out, const char *name, double pixels);

/* Writes the count of @amount, times @scale and --factor, and a space: "1,234 ". */
void drawing__put_count(const struct drawing *drawing, const struct amount *amount, double scale,
			struct outbuf *out);

#endif
