/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Hands perf a recording that it cannot, or should not, open itself. All return a descriptor,
 * which is the caller's, or a negative errno.
 */
#ifndef FLAME_COMMAND_RELAY_H
#define FLAME_COMMAND_RELAY_H

#include "base/types.h"

/* In these two, the @start of a stream has been read already, and the rest is in @fd. */

/* A pipe, which a thread fills as the stream arrives. */
int relay__pipe(const char *start, size_t size, int fd);

/* A file with no name that holds all of the stream, for a format that perf must seek in. */
int relay__file(const char *start, size_t size, int fd);

/*
 * A pipe that a thread fills, until Ctrl-C, with the inflated records of the file @fd. -ENOENT
 * if that is not compressed, or cannot be made a pipe.
 */
int relay__inflate(int fd);

#endif
