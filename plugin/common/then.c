// SPDX-License-Identifier: GPL-2.0-only
#include "common/then.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/message.h"

#define LIMIT_SECONDS 30
/* A run waits so long for the one before it, so that quick ones keep their order. */
#define TURN (100 * MILLISECOND)
#define POLL_MICROSECONDS 1000

void then__init(struct then *then, const char *command, bool verbose)
{
	*then = (struct then){ .command = command, .verbose = verbose };
}

/* Returns whether it has ended. */
static bool poll_run(struct then *then, const struct then_run *run)
{
	struct child child = { .pid = run->pid };
	int status = child__poll(&child);

	if (status < 0 && clock__now(CLOCK_MONOTONIC) - run->start < LIMIT_SECONDS * SECOND)
		return false;
	if (status < 0) {
		kill(-run->pid, SIGKILL);
		child__wait(&child);
		message("--then was ended after %d s on %s", LIMIT_SECONDS, run->path);
	} else if (status) {
		message("--then failed with status %d on %s", status, run->path);
	}
	then->failed |= status != 0;
	return true;
}

bool then__poll(struct then *then)
{
	u32 nr = 0;

	array__for_each(run, &then->runs) {
		if (poll_run(then, run))
			free(run->path);
		else
			then->runs.at[nr++] = *run;
	}
	return (then->runs.nr = nr);
}

void then__start(struct then *then, const char *path)
{
	/* In a group of its own, Ctrl-C does not cut it short, and we can end all that it has
	 * begun. */
	struct child child CLEANUP(child__exit) = { .verbose = then->verbose,
						    .has_own_group = true };
	char *word;

	if (!then->command)
		return;
	while (then__poll(then) &&
	       clock__now(CLOCK_MONOTONIC) - then->runs.at[then->runs.nr - 1].start < TURN)
		usleep(POLL_MICROSECONDS);
	/* The name must not be taken for an option. */
	if (array__reserve(&then->runs, 1) ||
	    asprintf(&word, "%s%s", *path == '-' ? "./" : "", path) < 0) {
		message("out of memory");
		then->failed = true;
		return;
	}
	child__add_split(&child, then->command);
	child__add(&child, word);

	int null = open("/dev/null", O_RDONLY | O_CLOEXEC);

	if (child__start(&child, null, -1)) {
		then->failed = true;
		free(word);
	} else {
		then->runs.at[then->runs.nr++] =
			(struct then_run){ child.pid, clock__now(CLOCK_MONOTONIC), word };
	}
	close(null);
}

bool then__finish(struct then *then)
{
	while (then__poll(then))
		usleep(POLL_MICROSECONDS);
	array__exit(&then->runs);
	return !then->failed;
}
