// SPDX-License-Identifier: GPL-2.0-only
#include "command/control.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "common/clock.h"

int control__init(struct control *control)
{
	*control = (struct control){ { -1, -1 }, { -1, -1 }, .is_answered = true };
	if (pipe2(control->commands, O_CLOEXEC | O_NONBLOCK) ||
	    pipe2(control->answers, O_CLOEXEC | O_NONBLOCK))
		return -errno;
	snprintf(control->option, sizeof(control->option), "fifo:/proc/%d/fd/%d,/proc/%d/fd/%d",
		 getpid(), control->commands[0], getpid(), control->answers[1]);
	return 0;
}

void control__exit(struct control *control)
{
	for (int end = 0; end < 2; end++) {
		close(control->commands[end]);
		close(control->answers[end]);
	}
}

bool control__ping(struct control *control)
{
	if (!control->is_answered)
		return false;
	control->ping_time = clock__now(CLOCK_MONOTONIC);
	control->is_answered = write(control->commands[1], "ping\n", 5) < 0;
	return !control->is_answered;
}

/* perf answers first and empties its buffers after, so an answer vouches for the ping before. */
bool control__take_answer(struct control *control)
{
	char answer[64];

	if (read(control->answers[0], answer, sizeof(answer)) <= 0)
		return false;
	control->is_answered = true;
	control->drained_time = control->next_drained_time;
	control->next_drained_time = control->ping_time;
	return true;
}
