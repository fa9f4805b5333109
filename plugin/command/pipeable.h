/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether what is to be recorded can go through a pipe. If in doubt, it cannot. */
#ifndef FLAME_COMMAND_PIPEABLE_H
#define FLAME_COMMAND_PIPEABLE_H

#include "options.h"

/* Returns NULL if it can, else what stands in the way. It may run perf to find out. */
const char *pipeable__obstacle(const struct options *options);

#endif
