/* SPDX-License-Identifier: GPL-2.0-only */
/* The one run of flame.so in perf script, from its arguments to the result when perf exits. */
#ifndef FLAME_SCRIPT_RUN_H
#define FLAME_SCRIPT_RUN_H

#include "fold/resolver.h"
#include "perfdata/sample.h"

/* Exits after --help, and after a failure, which it has reported. */
void run__start(int argc, char **argv, struct resolver resolver);

/* For a sample before perf's filters. Returns 1 if it is done with, 0 or a negative errno. */
int run__observe(const struct sample *sample);

/* For one that has passed them. Returns 0 or a negative errno. */
int run__fold(const struct sample *sample);

#endif
