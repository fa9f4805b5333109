/* SPDX-License-Identifier: GPL-2.0-only */
/* The answer to --help and --version. */
#ifndef FLAME_COMMON_ABOUT_H
#define FLAME_COMMON_ABOUT_H

#include "options.h"

/* Prints on stdout the one that @options ask for, and returns the exit status. */
int about__print(const struct options *options);

#endif
