/* SPDX-License-Identifier: GPL-2.0-only */
/* The script that turns the picture into a profiler, when a browser opens it. */
#ifndef FLAME_VIEWER_VIEWER_H
#define FLAME_VIEWER_VIEWER_H

#include "base/outbuf.h"

/* Writes a script that must come before the static picture. */
void viewer__write_opener(struct outbuf *out);

/* Writes the style and the script: the last children of <svg>, after the embedded profile. */
void viewer__write(struct outbuf *out, bool with_source);

#endif
