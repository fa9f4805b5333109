// SPDX-License-Identifier: GPL-2.0-only
#include "common/paging.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/program.h"

/* As in perf, the variable is a line of shell, and an empty one asks for no pager. */
#define SCRIPT                                              \
	"export LESS=\"${LESS-FRSX}\"; "                    \
	"pager=${PERF_PAGER-${PAGER-$(command -v less)}}; " \
	"eval \"${pager:-cat}\""

static int spawn(pid_t *pid, int stdin_fd, int stdout_fd)
{
	char *argv[] = { "sh", "-c", SCRIPT, NULL };
	posix_spawn_file_actions_t actions;
	int err = posix_spawn_file_actions_init(&actions);

	if (err)
		return -err;
	err = posix_spawn_file_actions_adddup2(&actions, stdin_fd, STDIN_FILENO);
	err = err ?: posix_spawn_file_actions_adddup2(&actions, stdout_fd, STDOUT_FILENO);
	err = err ?: posix_spawn(pid, "/bin/sh", &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return -err;
}

int paging__init(struct paging *paging, int terminal_fd)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return -errno;

	int err = spawn(&paging->pid, ends[0], terminal_fd);

	close(ends[0]);
	paging->fd = ends[1];
	if (err)
		close(ends[1]);
	return err;
}

int paging__finish(struct paging *paging)
{
	struct sigaction ignore = { .sa_handler = SIG_IGN }, old;
	int status = 0;

	/* Ctrl-C is the pager's, which would else be left to share the terminal with the shell. */
	sigaction(SIGINT, &ignore, &old);
	close(paging->fd);
	TEMP_FAILURE_RETRY(waitpid(paging->pid, &status, 0));
	sigaction(SIGINT, &old, NULL);
	return WIFEXITED(status) && WEXITSTATUS(status) == STATUS_NOT_FOUND ? -ENOENT : 0;
}
