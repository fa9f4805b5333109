/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a result goes: standard output, a device or pipe, or a regular file.
 * A regular file is written beside its place and renamed, so that it is
 * replaced whole or not at all. It has no name until it is complete, so nothing
 * is left if we are killed. Where the file system cannot do that (NFS), it has
 * a temporary name, and SIGHUP, SIGINT and SIGTERM wait until that is gone.
 *
 * No signal handler or global state is involved, so any thread may write, as
 * long as the one that opens also closes.
 */
#ifndef FLAME_COMMON_DESTINATION_H
#define FLAME_COMMON_DESTINATION_H

#include <limits.h>
#include <signal.h>

#include "base/error.h"

#define PARTIAL_SUFFIX ".partial"

struct destination {
	const char *path; /* as the user gave it; NULL for standard output */
	bool is_file; /* a regular one, or none yet */
	int fd; /* between open and close; standard output's is the caller's */

	char target[PATH_MAX], temporary[PATH_MAX];
	bool is_named; /* since it was opened, and so signals are blocked */
	sigset_t old_mask;
};

/* Whether @path, which may be NULL, means standard output. */
bool destination__is_stdout(const char *path);

/* Checks that @path could be written, and leaves nothing behind. */
int destination__init(struct destination *destination, const char *path, int stdout_fd,
		      struct error *error);

/* Opens ->fd. With @partial, a regular file gets PARTIAL_SUFFIX. Returns 0 or a negative errno. */
int destination__open(struct destination *destination, bool partial);

/* Puts the file in place if @err is 0, else drops it. Returns @err or a later error. */
int destination__close(struct destination *destination, int err);

#endif
