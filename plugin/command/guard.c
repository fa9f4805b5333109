// SPDX-License-Identifier: GPL-2.0-only
#include "command/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void stand_guard(int lifeline, pid_t recorder)
{
	sigset_t all;
	char byte;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	/* It must hold open no pipe whose end someone waits for. */
	dup2(lifeline, STDIN_FILENO);
	closefrom(STDIN_FILENO + 1);
	if (!read(STDIN_FILENO, &byte, 1))
		kill(recorder, SIGINT);
	_exit(0);
}

void guard__init(struct guard *guard, pid_t recorder)
{
	int ends[2] = { -1, -1 };

	guard->pid = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (!guard->pid)
		stand_guard(ends[0], recorder);
	close(ends[0]);
	guard->lifeline = ends[1];
}

void guard__exit(struct guard *guard)
{
	if (guard->pid > 0 && !kill(guard->pid, SIGKILL))
		TEMP_FAILURE_RETRY(waitpid(guard->pid, NULL, 0));
	close(guard->lifeline);
}
