/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A perf record that writes to a pipe, and the thread that tends it: that carries the records on,
 * has perf write what it holds, tells the time with ticks, and shows the status line.
 */
#ifndef FLAME_COMMAND_LIVE_H
#define FLAME_COMMAND_LIVE_H

#include <pthread.h>

#include "command/control.h"
#include "command/launcher.h"
#include "command/pump.h"
#include "command/recorder.h"

struct live {
	struct recorder *recorder;
	struct launcher launcher;
	struct control control;
	struct pump pump;
	pthread_t thread;
	int records; /* from which perf script is to read them */

	/* The thread's. Times are on CLOCK_MONOTONIC. */
	u64 start, next_ping, last_ask;
	u64 nr_records_at_ping;
	u64 request_time; /* of a SIGUSR1 that has no tick yet, or 0 */
};

/* Before the command line of @recorder is built. Returns 0 or a negative errno. */
int live__init(struct live *live, struct recorder *recorder);

/*
 * Runs perf record. Returns true once it is writing; live__wait() must then follow. Else perf
 * has ended, or has not begun.
 */
bool live__start(struct live *live);

/* Until perf record has ended, and its records have been passed on. */
void live__wait(struct live *live);

/* Safe after a failed init. */
void live__exit(struct live *live);

#endif
