/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A palette is a list of rules. The first that fits a frame gives a range of
 * colours, and a hash of the name picks one. The SVG carries the rules, so the
 * viewer needs no copy of them.
 */
#ifndef FLAME_OUTPUT_PALETTE_H
#define FLAME_OUTPUT_PALETTE_H

#include <regex.h>

#include "output/svg/color.h"
#include "profile/change.h"
#include "profile/naming.h"

#define PALETTE_MAX_RULES 8

/* The bit of a frame's kind; those of inlined frames follow at INLINED_SHIFT. */
#define INLINED_SHIFT 8
#define KIND_BIT(kind, inlined) (1U << ((kind) + ((inlined) ? INLINED_SHIFT : 0)))

#define COLOR_UNCHANGED 0xdedede

struct palette_rule {
	u32 kinds;
	/*
	 * Means the same to POSIX and to JavaScript; NULL for any name. One with ".*" is
	 * anchored, or a long name would take quadratic time.
	 */
	const char *pattern;
	u32 from, to;
	const char *legend;
};

struct palette {
	const char *name;
	const char *background;
	struct palette_rule rules[PALETTE_MAX_RULES]; /* the last fits all frames */
};

struct background {
	const char *name;
	u32 top, bottom;
};

/* Ends with a row whose name is NULL; the first is the default. */
extern const struct palette palettes[];

/* A NULL @name is the default; an unknown one gives NULL. */
const struct palette *palette__by_name(const char *name);

/* @text is a background's name or a colour. */
bool background__parse(struct background *background, const char *text);

/* A palette in use. */
struct painter {
	const struct palette *palette;
	bool by_prefix; /* names that begin alike get like colours */
	u32 used; /* a bit for each rule that has fitted */
	regex_t patterns[PALETTE_MAX_RULES];
	u32 compiled;
};

/* Returns 0 or -ENOMEM; painter__exit() is safe after either, and on all zeros. */
int painter__init(struct painter *painter, const struct palette *palette, bool by_prefix);
void painter__exit(struct painter *painter);
u32 painter__color(struct painter *painter, const char *name, u32 kind, bool inlined);

/* The rules as JSON: [[kinds, pattern, from, to, legend], ...]. */
void palette__put_json(const struct palette *palette, struct outbuf *out);

/* Red for growth and blue for shrinking, deeper as the frame changed more; grey for noise. */
u32 color__of_change(struct change change, bool negate);

/* Redder as @share nears 1. */
u32 color__of_share(double share);

#endif
