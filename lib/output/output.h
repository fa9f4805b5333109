/* SPDX-License-Identifier: GPL-2.0-only */
/* The output formats, behind one table. */
#ifndef FLAME_OUTPUT_OUTPUT_H
#define FLAME_OUTPUT_OUTPUT_H

#include "base/outbuf.h"
#include "output/svg/picture.h"
#include "profile/view.h"

/* All that a writer is given. */
struct output_job {
	struct profile *profile; /* a writer adds only notices, for what it leaves out */
	const struct view *view;
	const struct picture *picture;
	bool mark_kernel, mark_jit; /* suffixes in folded text */
	u32 columns; /* of the terminal that is written to, else 0 */
};

struct output_format {
	const char *name;
	const char *extensions; /* with their dots, separated by spaces */
	const char *default_file; /* used in place of a terminal; NULL if fit to be shown there */
	/* Returns 0 or a negative errno. The caller flushes @out. */
	int (*write)(const struct output_job *job, struct outbuf *out, struct error *error);
};

/* Ends with a row whose name is NULL; the first is the default. */
extern const struct output_format output_formats[];

const struct output_format *output_format__by_name(const char *name);
const struct output_format *output_format__by_path(const char *path);

#endif
