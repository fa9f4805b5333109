/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Stands between a pipe and perf, which reads it: we read each record first, and then pass it
 * on. It passes on what was compressed inflated, since perf would keep all of that in memory.
 */
#ifndef FLAME_PERFDATA_TAP_H
#define FLAME_PERFDATA_TAP_H

#include "perfdata/header.h"

struct tap {
	int source; /* the pipe as it was */
	int sink; /* what is written here, perf reads; -1 after the end */
	int cancel; /* an eventfd */
	struct outbuf pending;
};

/* Puts a pipe of its own in the place of @fd. Returns 0 or a negative errno. */
int tap__init(struct tap *tap, int fd);
void tap__exit(struct tap *tap);

/* These three are for one thread. They return 0, -ECANCELED, or another negative errno. */
int tap__pass_on(struct tap *tap, const struct header *header, const struct record *record);

/* Hands perf all that was passed on, and waits until ->source can be read. */
int tap__wait(struct tap *tap);

/* Hands it over too, and ends perf's input. */
int tap__finish(struct tap *tap);

/* From any thread: makes those stop waiting. */
void tap__cancel(struct tap *tap);

#endif
