// SPDX-License-Identifier: GPL-2.0-only
#include "common/child.h"

#include <fcntl.h>
#include <libiberty/libiberty.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/outbuf.h"
#include "common/message.h"
#include "common/progress.h"

#define LAUNCH_POLLS 100
#define LAUNCH_POLL_MICROSECONDS 10000

void child__add_words(struct child *child, const char *const *words, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		if (words[i] && array__push(&child->words, words[i]) < 0)
			child->out_of_memory = true;
	}
}

void child__add_split(struct child *child, const char *text)
{
	text += strspn(text, " \t\n");
	if (!*text)
		return;

	char **words = buildargv(text);

	if (array__push(&child->owned, words) < 0) {
		freeargv(words);
		child->out_of_memory = true;
		return;
	}
	child__add_words(child, (const char **)words, countargv(words));
}

static void show(const struct child *child)
{
	struct outbuf line CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	array__for_each(word, &child->words)
		outbuf__printf(&line, strchr(*word, ' ') ? " '%s'" : " %s", *word);
	message("running%s", outbuf__string(&line) ?: "");
}

/* Returns 0 or a positive errno, as posix_spawn() does. */
static int spawn(struct child *child, const int fds[3], int flags)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	if (child->out_of_memory || array__reserve(&child->words, 1) ||
	    posix_spawnattr_init(&attributes) || posix_spawn_file_actions_init(&actions))
		return ENOMEM;
	child->words.at[child->words.nr] = NULL;
	progress__clear();
	if (child->verbose)
		show(child);

	int err = posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGMASK)) ?:
			  posix_spawnattr_setsigmask(&attributes, &child->blocked);

	for (int fd = 0; fd < 3 && !err; fd++)
		err = fds[fd] < 0 ? 0 : posix_spawn_file_actions_adddup2(&actions, fds[fd], fd);
	if (!err)
		err = posix_spawnp(&child->pid, child->words.at[0], &actions, &attributes,
				   (char **)child->words.at, environ);
	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	return err;
}

static int report(const struct child *child, int err)
{
	if (!err)
		return 0;
	message("cannot run %s: %s", child->words.nr ? child->words.at[0] : "a program",
		strerror(err));
	return err == ENOENT ? STATUS_NOT_FOUND : EXIT_FAILURE;
}

int child__start(struct child *child, int stdin_fd, int stdout_fd)
{
	/* If it were ignored, as a parent may leave it, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);

	return report(child,
		      spawn(child,
			    (int[]){ stdin_fd, stdout_fd, child->joins_output ? stdout_fd : -1 },
			    child->has_own_group ? POSIX_SPAWN_SETPGROUP : 0));
}

static int shell_status(int status)
{
	return WIFSIGNALED(status) ? STATUS_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static int wait_for(struct child *child, int flags)
{
	int status;
	pid_t ended = TEMP_FAILURE_RETRY(waitpid(child->pid, &status, flags));

	return ended < 0 ? EXIT_FAILURE : ended ? shell_status(status) : -1;
}

int child__wait(struct child *child)
{
	return wait_for(child, 0);
}

int child__poll(struct child *child)
{
	return wait_for(child, WNOHANG);
}

int child__launch(struct child *child)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC), status;

	if (null < 0)
		return report(child, errno);

	int err = spawn(child, (int[]){ null, null, null }, POSIX_SPAWN_SETSID);

	close(null);
	for (int i = 0; !err && i < LAUNCH_POLLS; i++) {
		usleep(LAUNCH_POLL_MICROSECONDS);
		if ((status = child__poll(child)) >= 0)
			return status;
	}
	return report(child, err);
}

void child__exit(struct child *child)
{
	array__for_each(words, &child->owned)
		freeargv(*words);
	array__exit(&child->owned);
	array__exit(&child->words);
}

static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

bool child__find(const char *name, char path[PATH_MAX])
{
	if (strchr(name, '/'))
		return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
	for (const char *at = getenv("PATH") ?: "/bin:/usr/bin";; at++) {
		int length = (int)strcspn(at, ":");

		if (snprintf(path, PATH_MAX, "%.*s%s%s", length, at, length ? "/" : "", name) <
			    PATH_MAX &&
		    is_program(path))
			return true;
		at += length;
		if (!*at)
			return false;
	}
}
