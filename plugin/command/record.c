// SPDX-License-Identifier: GPL-2.0-only
#include "command/record.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/interruption.h"
#include "command/perf.h"
#include "command/recorder.h"
#include "common/message.h"

/* The highest kernel.perf_event_paranoid that allows each. */
#define PARANOIA_USER 2
#define PARANOIA_KERNEL 1
#define PARANOIA_SYSTEM 0

bool record__is_wanted(const struct command_options *command)
{
	return command->program || command->all_cpus ||
	       (command->selection.pids && !command->inputs.nr);
}

int record__check(const struct command_options *command, struct error *error)
{
	const char *option = command->duration	     ? "-d" :
			     command->frequency	     ? "-F" :
			     command->call_graph     ? "--call-graph" :
			     command->runtime	     ? "--runtime" :
			     command->compression    ? "-z" :
			     command->perf_arguments ? "--cmd" :
			     command->events.nr	     ? "-e" :
						       NULL;

	if (record__is_wanted(command) && command->inputs.nr)
		return error__set(
			error, -EINVAL,
			"cannot both record and read %s. A program and its arguments go after --",
			command->inputs.at[0]);
	if (!record__is_wanted(command) && option)
		return error__set(
			error, -EINVAL, "%s is for recording: add -- PROGRAM, -p PID or -a%s",
			option,
			command->events.nr ? ". To choose among recorded events, use --event" : "");
	return runtime__check(command->runtime, error);
}

/* Returns 0 or an exit status. perf would first move the previous recording away, then fail. */
static int find_target(struct recorder *recorder)
{
	const struct command_options *command = &recorder->options->command;

	char path[PATH_MAX];

	/* sudo has its own PATH and rights. */
	if (command->program && !child__find(command->program[0], path) && !command->root) {
		message("cannot run %s: there is no such program%s", command->program[0],
			strchr(command->program[0], '/') ? "" : " on $PATH");
		return STATUS_NOT_FOUND;
	}
	for (char *at = (char *)command->selection.pids; at; at = *at ? at + 1 : NULL) {
		pid_t pid = (pid_t)strtol(at, &at, 10);
		int err = !pid ? ESRCH : kill(pid, 0) ? errno : 0;

		if (err == EPERM)
			recorder->foreign_pid = pid;
		if (err == ESRCH) {
			message("there is no process %d", pid);
			return EXIT_FAILURE;
		}
	}
	return 0;
}

static void advise(const struct recorder *recorder)
{
	const struct probe *probe = &recorder->probe;

	if (recorder->privileged || (probe->kernel && !geteuid()))
		return;
	if (recorder->options->wakers)
		message("--wakers records a tracepoint on all CPUs. Add --root, or have kernel.perf_event_paranoid=-1 and the right to read /sys/kernel/tracing");
	else if (recorder->foreign_pid)
		message("process %d belongs to another user. Add --root", recorder->foreign_pid);
	else if (recorder->options->command.all_cpus)
		probe__advise(probe, "recording the whole system", PARANOIA_SYSTEM);
	else if (waits_count(recorder->options))
		probe__advise(probe, "sampling context switches", PARANOIA_KERNEL);
	else
		probe__advise(probe, "sampling", PARANOIA_USER);
}

/* Whether perf has written the recording since it was @before. An old one must never be drawn. */
static bool is_fresh(const char *path, const struct stat *before)
{
	struct stat now;

	return !stat(path, &now) && now.st_size &&
	       (now.st_ino != before->st_ino || now.st_ctim.tv_sec != before->st_ctim.tv_sec ||
		now.st_ctim.tv_nsec != before->st_ctim.tv_nsec);
}

static bool run(struct recorder *recorder, int *status)
{
	const struct options *options = recorder->options;
	const struct command_options *command = &options->command;
	struct stat before = {};

	stat(recorder->path, &before);
	if (!command->program && !command->duration && !options->quiet && isatty(STDERR_FILENO))
		message("recording; Ctrl-C stops and draws");
	interruption__catch();
	*status = child__start(&recorder->child, -1, -1);
	if (!*status) {
		interruption__schedule(command->program ? command->duration : 0);
		*status = child__wait(&recorder->child);
	}

	/* perf ends by the signal that ended its program, which may be our sleep. */
	bool as_planned = interruption__happened() ||
			  (!command->program && (*status == STATUS_SIGNAL + SIGTERM ||
						 *status == STATUS_SIGNAL + SIGINT));

	interruption__release();
	if (!is_fresh(recorder->path, &before)) {
		advise(recorder);
		message("perf recorded nothing");
		*status = *status ?: EXIT_FAILURE;
		return false;
	}
	if (as_planned || command->ignore_status)
		*status = 0;
	return true;
}

/* Whether recording can go ahead, as far as we can tell. */
static bool is_possible(const struct recorder *recorder)
{
	const struct options *options = recorder->options;

	if (!strcmp(recorder->path, "-") ||
	    (options->output && !strcmp(options->output, recorder->path))) {
		message("the recording needs a file of its own, not '%s': -o names the graph",
			recorder->path);
		return false;
	}
	/* Switches happen in the kernel: perf would record no stack, and not complain. */
	if (waits_count(options) && recorder__is_confined(recorder)) {
		advise(recorder);
		if (!options->wakers)
			message("--off-cpu and --wall need the right to sample the kernel");
		return false;
	}
	return true;
}

bool record__run(const struct options *options, const struct runtime *runtime, char path[PATH_MAX],
		 int *status)
{
	struct recorder recorder = { .options = options, .runtime = runtime };

	*status = perf__check() ? find_target(&recorder) : STATUS_NOT_FOUND;
	if (*status)
		return false;
	recorder.probe = probe__sampling();
	recorder.privileged = perf__is_privileged(options);
	recorder__build(&recorder);
	*status = EXIT_FAILURE;

	bool recorded = is_possible(&recorder) && run(&recorder, status);

	snprintf(path, PATH_MAX, "%s", recorder.path);
	child__exit(&recorder.child);
	return recorded;
}
