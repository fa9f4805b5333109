/* SPDX-License-Identifier: GPL-2.0-only */
/* A notice as a message: "12.3% of the samples were lost. Use a larger buffer." */
#ifndef FLAME_OUTPUT_NOTICE_H
#define FLAME_OUTPUT_NOTICE_H

#include "base/outbuf.h"
#include "profile/profile.h"

/* The text is not escaped. */
void notice__put(const struct notice *notice, const struct profile *profile, struct outbuf *out);

#endif
