/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf record's --control. perf record sleeps until a buffer is half full, which at a low rate
 * takes minutes; a ping makes it write what it has.
 */
#ifndef FLAME_COMMAND_CONTROL_H
#define FLAME_COMMAND_CONTROL_H

#include <sys/types.h>

#include "base/types.h"

struct control {
	int commands[2],
		answers[2]; /* pipes, which perf opens through /proc: sudo closes descriptors */
	char option[80]; /* the value of --control */
	u64 ping_time; /* of the last ping; on CLOCK_MONOTONIC */
	bool is_answered;
	u64 drained_time; /* all records before it are in perf's pipe, or have been */
	u64 next_drained_time;
};

/* Returns 0 or a negative errno. control__exit() is safe after either. */
int control__init(struct control *control);
void control__exit(struct control *control);

/* Unless the last one has had no answer. Returns whether it did. */
bool control__ping(struct control *control);

/* Takes perf's answer, if ->answers[0] has one. Returns whether it had. */
bool control__take_answer(struct control *control);

#endif
