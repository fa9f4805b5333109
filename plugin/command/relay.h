/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hands perf a stream whose @start we have read already, and whose rest is in @fd.
 * Both return a descriptor, which is the caller's, or a negative errno.
 */
#ifndef FLAME_COMMAND_RELAY_H
#define FLAME_COMMAND_RELAY_H

#include "base/types.h"

/* A pipe, which a thread fills as the stream arrives. */
int relay__pipe(const char *start, size_t size, int fd);

/* A file with no name that holds all of the stream, for a format that perf must seek in. */
int relay__file(const char *start, size_t size, int fd);

#endif
