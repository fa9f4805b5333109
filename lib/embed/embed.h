/* SPDX-License-Identifier: GPL-2.0-only */
/* The profile inside an SVG. Documentation/embedded-format.txt has the format. */
#ifndef FLAME_EMBED_EMBED_H
#define FLAME_EMBED_EMBED_H

#include "base/error.h"
#include "base/outbuf.h"
#include "profile/profile.h"

/*
 * Writes the XML element that holds all of @profile. Returns 0 or a negative
 * errno. It writes nothing that a reader would refuse: -EFBIG is for a profile
 * past the format's limits, and -EINVAL for one that is not complete, or whose
 * timeline is not sorted.
 */
int embed__write(const struct profile *profile, struct outbuf *out);

/*
 * Finds that element in @svg and fills @profile, which is fresh from
 * profile__init() and keeps its timeline's budget. Returns 0, -ENOMEM, or with a
 * message: -ENOENT (no such element), -ENOTSUP (newer), -EFBIG, -EINVAL (damaged).
 */
int embed__read(const char *svg, size_t size, struct profile *profile, struct error *error);

/* The same two for the element's bytes without base64. @packed is an empty memory buffer. */
int embed__pack(const struct profile *profile, bool compresses, struct outbuf *packed);
int embed__unpack(const u8 *packed, size_t size, struct profile *profile, struct error *error);

#endif
