/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a recording, by having perf script run flame.so on it. */
#ifndef FLAME_COMMAND_SCRIPT_H
#define FLAME_COMMAND_SCRIPT_H

#include "profile/profile.h"

struct source;

/* As source__read(). */
int script__read(struct source *source, struct profile *profile);

#endif
