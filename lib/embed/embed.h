/* SPDX-License-Identifier: GPL-2.0-only */
/* The profile inside an SVG. Documentation/embedded-format.txt has the format. */
#ifndef FLAME_EMBED_EMBED_H
#define FLAME_EMBED_EMBED_H

#include "base/error.h"
#include "base/outbuf.h"
#include "profile/profile.h"

/* Writes the XML element that holds all of @profile. Returns 0 or a negative errno. */
int embed__write(const struct profile *profile, struct outbuf *out);

/* Finds that element in @svg and fills @profile, which is fresh from profile__init(). */
int embed__read(const char *svg, size_t size, struct profile *profile, struct error *error);

#endif
