/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding perf and flame.so, and running the one with the other. Failures are printed. */
#ifndef FLAME_COMMAND_PERF_H
#define FLAME_COMMAND_PERF_H

#include "common/child.h"
#include "options.h"

/* Whether both are there. Asked before a recording, so that none is made in vain. */
bool perf__check(void);

/* Whether perf will have rights that this process lacks. */
bool perf__is_privileged(const struct options *options);

/* Begins a command line with perf, under sudo for --root. */
void perf__begin(struct child *child, const struct options *options, const char *const *variables,
		 size_t nr);

/* The path of flame.so, after perf__check(). */
const char *perf__filter(void);

#endif
