/* SPDX-License-Identifier: GPL-2.0-only */
/* Shows text through the user's pager. Unlike perf's own, this leaves the terminal in sight. */
#ifndef FLAME_COMMON_PAGING_H
#define FLAME_COMMON_PAGING_H

#include <sys/types.h>

struct paging {
	int fd; /* to write to */
	pid_t pid;
};

/* Starts $PERF_PAGER, $PAGER or less on @terminal_fd. Returns 0 or a negative errno. */
int paging__init(struct paging *paging, int terminal_fd);

/* Ends the text and waits for the reader. Returns 0, or -ENOENT if there is no such pager. */
int paging__finish(struct paging *paging);

#endif
