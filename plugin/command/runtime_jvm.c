// SPDX-License-Identifier: GPL-2.0-only
/* A JVM writes its map only when it ends, or when jcmd asks it to. */
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/proc.h"
#include "command/pump.h"
#include "command/runtime.h"
#include "common/child.h"
#include "common/message.h"

#define JCMD_SECONDS 10

bool process__is_jvm(pid_t pid)
{
	struct proc_status status;
	char line[PATH_MAX];
	bool found = false;

	snprintf(line, sizeof(line), "/proc/%d/maps", pid);

	FILE *maps = fopen(line, "re");

	/* Another user's maps cannot be read. */
	if (!maps)
		return proc_status__read(&status, pid) && !strcmp(status.name, "java");
	while (!found && fgets(line, sizeof(line), maps))
		found = strstr(line, JVM_LIBRARY);
	fclose(maps);
	return found;
}

/* That of its own JDK, unless it is in a container, whose programs are not to run outside. */
static bool find_jcmd(pid_t pid, char path[PATH_MAX])
{
	char link[32], java[PATH_MAX];

	snprintf(link, sizeof(link), "/proc/%d/exe", pid);
	if (proc__shares(pid, "/") && realpath(link, java) &&
	    snprintf(path, PATH_MAX, "%.*sjcmd", (int)(basename(java) - java), java) < PATH_MAX &&
	    !access(path, X_OK))
		return true;
	return child__find("jcmd", path);
}

/* Not with child__start(): it takes another user, a time limit, and none of our environment. */
static bool run(struct child *child, const struct proc_status *owner, struct pump *pump)
{
	char path[PATH_MAX];
	sigset_t none;
	int status = -1;

	if (child->out_of_memory || !child__find(child->words.at[0], path) ||
	    array__push(&child->words, NULL) < 0)
		return false;

	pid_t pid = fork();

	if (!pid) {
		int null = open("/dev/null", O_RDWR | O_CLOEXEC);

		for (int fd = 0; fd < 3; fd++)
			dup2(null, fd);
		if (!geteuid() && owner->user &&
		    (setgroups(0, NULL) || setgid(owner->group) || setuid(owner->user) ||
		     chdir("/")))
			_exit(EXIT_FAILURE);
		sigemptyset(&none);
		sigprocmask(SIG_SETMASK, &none, NULL);
		signal(SIGALRM, SIG_DFL);
		alarm(JCMD_SECONDS);
		execve(path, (char **)child->words.at, (char *[]){ NULL });
		_exit(EXIT_FAILURE);
	}
	if (pid < 0)
		return false;
	while (!TEMP_FAILURE_RETRY(waitpid(pid, &status, pump ? WNOHANG : 0)))
		pump__gather(pump);
	return !status;
}

/* Returns NULL, or why it cannot be asked. */
static const char *ask(const struct runtime *runtime, pid_t pid, const struct proc_status *status,
		       struct pump *pump)
{
	const struct command_options *command = runtime->command;
	struct child child CLEANUP(child__exit) = {};
	char jcmd[PATH_MAX], user[16], number[16];

	/* jcmd knocks with that signal, which ends a process that does not catch it. */
	if (!(status->caught & 1ULL << (SIGQUIT - 1)))
		return "it does not catch SIGQUIT, as with -Xrs";
	if (!find_jcmd(pid, jcmd))
		return "there is no jcmd, which comes with the JDK";
	snprintf(user, sizeof(user), "#%u", status->user);
	snprintf(number, sizeof(number), "%d", pid);
	if (command->root && geteuid() && geteuid() != status->user) {
		child__add(&child, "sudo");
		child__add_split(&child, command->root);
		child__add(&child, "-u", user);
	}
	child__add(&child, jcmd, number, "Compiler.perfmap");
	if (command->verbose)
		message("running %s %s Compiler.perfmap", jcmd, number);
	return run(&child, status, pump) ? NULL : "jcmd has failed. It needs Java 16 or later";
}

/* Returns whether it is one. */
static bool ask_if_jvm(struct runtime *runtime, pid_t pid, struct pump *pump)
{
	struct proc_status status;

	if (!process__is_jvm(pid) || !proc_status__read(&status, pid))
		return false;

	const char *obstacle = ask(runtime, pid, &status, pump);

	if (obstacle && !runtime->told && process__is_jvm(pid)) {
		message("cannot ask the JVM %d for the names of its code: %s", pid, obstacle);
		runtime->told = true;
	}
	return true;
}

void runtime__note_jvm(struct runtime *runtime, pid_t pid)
{
	array__for_each(known, &runtime->jvms) {
		if (*known == pid)
			return;
	}
	array__push(&runtime->jvms, pid);
}

void runtime__ask(struct runtime *runtime, struct pump *pump)
{
	if (!(runtime->asked & 1U << RUNTIME_JAVA))
		return;
	/* Backwards, since the pump may add some meanwhile. */
	for (u32 i = runtime->jvms.nr; i--;) {
		if (!ask_if_jvm(runtime, runtime->jvms.at[i], pump))
			runtime->jvms.at[i] = runtime->jvms.at[--runtime->jvms.nr];
	}
}
