/* SPDX-License-Identifier: GPL-2.0-only */
/* How the static picture is drawn. All zeros is the default; the strings are the caller's. */
#ifndef FLAME_OUTPUT_PICTURE_H
#define FLAME_OUTPUT_PICTURE_H

#include "base/error.h"

struct picture {
	/* Words. */
	const char *title, *subtitle;
	const char *notes; /* an XML comment */
	const char *count_name; /* in place of "samples" */
	const char *name_type; /* for the viewer: what precedes a frame's details */
	const char *name_attributes; /* --nameattr: a file */
	double factor; /* multiplies the counts that are shown */
	double total; /* the count that fills the width, if it is above the sum */

	/* Layout. */
	u32 width, height; /* in pixels; the height is a row's */
	const char *min_width; /* pixels, or percent with a '%' */
	const char *sort; /* "name", "weight" or "total"; the last two differ only in tables */
	bool reverse; /* merge from the leaves */
	bool inverted; /* draw downwards */
	bool flamechart; /* in time order */
	bool truncate_right; /* cut labels there, keeping their scopes and template arguments */

	/* Labels. */
	const char *font_type;
	double font_size;
	double font_width; /* of a glyph, over the font size */

	/* Colours. */
	const char *colors; /* a palette's name */
	const char *background; /* --bgcolors */
	const char *ui_color, *search_color, *stroke_color;
	bool hash; /* names that begin alike get like colours */
	bool diffusion; /* --colordiffusion: wider is redder */
	bool negate; /* swap the colours of a comparison */
	bool consistent; /* --cp: read and write ./palette.map */

	bool is_static; /* no script and no embedded profile */
};

/* Refuses values that cannot be drawn, so that a run fails before it reads any sample. */
int picture__check(const struct picture *picture, struct error *error);

/* @picture with its defaults filled in. */
struct picture picture__complete(const struct picture *picture);

/* In pixels, for a graph that is @width wide. Negative if ->min_width is no number. */
double picture__min_width(const struct picture *picture, double width);

#endif
