/* SPDX-License-Identifier: GPL-2.0-only */
/* The output formats, behind one table. */
#ifndef FLAME_OUTPUT_OUTPUT_H
#define FLAME_OUTPUT_OUTPUT_H

#include "base/outbuf.h"
#include "output/svg/picture.h"
#include "profile/filter.h"
#include "profile/view.h"

/* All that a writer is given. */
struct output_job {
	struct profile *profile; /* a writer adds only notices, for what it leaves out */
	const struct view *view;
	const struct picture *picture;
	const pattern_list *functions; /* to annotate */
	bool mark_kernel, mark_jit; /* suffixes in folded text */
	bool is_terminal;
	u32 columns; /* of the terminal, if known; else 0 */
	bool has_color; /* the terminal is to be given colours */
};

#define FORMAT_PICTURE 1 /* takes all options of the picture */
#define FORMAT_COMPARES 2 /* shows both sides of a comparison */
#define FORMAT_FOR_READING 4 /* by a person, who may stop early */
#define FORMAT_PAGED 8 /* on a terminal */
#define FORMAT_RAW_NAMES 16 /* any bytes, unless it is told of a terminal */
#define FORMAT_BASE_CALLERS 32 /* --base with --reverse shows the callers of that function */
#define FORMAT_ANNOTATED 64 /* needs the listings of the hot functions */

struct output_format {
	const char *name;
	const char *extensions; /* with their dots, separated by spaces */
	const char *default_file; /* used in place of a terminal; NULL if fit to be shown there */
	/* Returns 0 or a negative errno. The caller flushes @out. */
	int (*write)(const struct output_job *job, struct outbuf *out, struct error *error);
	u32 flags;
	/* Which it takes of the options that only some formats do, separated by spaces. */
	const char *options;
};

/* Ends with a row whose name is NULL; the first is the default. */
extern const struct output_format output_formats[];

const struct output_format *output_format__by_name(const char *name);
const struct output_format *output_format__by_path(const char *path);

/* Whether the long option @name is in ->options. */
bool output_format__takes(const struct output_format *format, const char *name);

#endif
