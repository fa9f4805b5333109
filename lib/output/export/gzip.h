/* SPDX-License-Identifier: GPL-2.0-only */
/* Compresses what is written to ->plain, a piece at a time. */
#ifndef FLAME_OUTPUT_GZIP_H
#define FLAME_OUTPUT_GZIP_H

#include <zlib.h>

#include "base/outbuf.h"

struct gzip {
	struct outbuf plain;
	struct outbuf *out;
	z_stream stream;
};

/* These return 0 or a negative errno. gzip__exit() is safe after any, and on all zeros. */
int gzip__init(struct gzip *gzip, struct outbuf *out);

/* Empties ->plain, if it holds enough to be worth it. */
int gzip__drain(struct gzip *gzip);
int gzip__finish(struct gzip *gzip);

void gzip__exit(struct gzip *gzip);

#endif
