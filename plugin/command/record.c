// SPDX-License-Identifier: GPL-2.0-only
#include "command/record.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/draw.h"
#include "command/interruption.h"
#include "command/live.h"
#include "command/perf.h"
#include "command/pipeable.h"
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
			     command->no_file	     ? "--no-file" :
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

static int recorded_nothing(const struct recorder *recorder)
{
	advise(recorder);
	message("perf recorded nothing");
	return recorder->status ?: EXIT_FAILURE;
}

/* With --switch-output perf writes files under other names, which the user can then name. */
static bool switches_output(const struct recorder *recorder)
{
	const char *words = recorder->options->command.perf_arguments;

	return words && (strstr(words, "--switch-output") || strstr(words, "--timestamp-filename"));
}

static struct inputs inputs_of(const struct recorder *recorder, struct live *live)
{
	const struct command_options *command = &recorder->options->command;
	struct inputs inputs = { &recorder->path, 1, command->selection, .live = live };

	/* As a filter, these would drop the children of the processes. */
	if (!command->all_cpus)
		inputs.selection.pids = NULL;
	return inputs;
}

static int program_status(const struct recorder *recorder)
{
	return recorder->options->command.ignore_status ? 0 : recorder->status;
}

static int record_to_file(struct recorder *recorder, struct series *series, int *draw_status)
{
	struct inputs inputs = inputs_of(recorder, NULL);
	struct stat before = {};

	stat(recorder->path, &before);
	if (recorder__start(recorder, -1)) {
		recorder__start_timer(recorder);
		recorder__wait(recorder);
	}
	interruption__release();
	if (!is_fresh(recorder->path, &before) && !recorder->status && switches_output(recorder)) {
		message("perf has written its recording in several files. To draw them: perf flame %s.[0-9]*",
			recorder->path);
		return EXIT_FAILURE;
	}
	if (!is_fresh(recorder->path, &before))
		return recorded_nothing(recorder);
	runtime__ask(recorder->runtime, NULL);
	*draw_status = draw(&inputs, recorder->options, series);
	runtime__tidy(recorder->runtime, recorder->path);
	return program_status(recorder);
}

static void tell_size(const char *path)
{
	struct stat status;

	if (!stat(path, &status))
		message("the recording is in %s (%.3f MB)", path,
			(double)status.st_size / (1 << 20));
}

static int record_to_pipe(struct live *live, struct series *series, int *draw_status)
{
	struct recorder *recorder = live->recorder;
	struct inputs inputs = inputs_of(recorder, live);
	bool is_kept = options__keep_file(recorder->options);
	struct stat before = {};

	stat(recorder->path, &before);
	if (!live__start(live)) {
		interruption__release();
		return recorded_nothing(recorder);
	}
	series->is_recording = true;
	*draw_status = draw(&inputs, recorder->options, series);
	/* What perf script had folded when it was killed is in the file too. */
	if (is_killed(*draw_status) && is_kept && is_fresh(recorder->path, &before)) {
		inputs.live = NULL;
		inputs.partial = "perf script was killed";
		draw(&inputs, recorder->options, series);
	}
	/* perf has said that it wrote nothing. */
	if (is_kept && !recorder->options->quiet && is_fresh(recorder->path, &before))
		tell_size(recorder->path);
	runtime__tidy(recorder->runtime, is_kept ? recorder->path : NULL);
	return program_status(recorder);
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

int record__run(const struct options *options, struct runtime *runtime, struct series *series,
		int *draw_status)
{
	const struct command_options *command = &options->command;
	struct recorder recorder = { .options = options, .runtime = runtime };
	int status = perf__check() ? find_target(&recorder) : STATUS_NOT_FOUND;

	if (status)
		return status;

	const char *obstacle = pipeable__obstacle(options);
	struct live live CLEANUP(live__exit);
	int err = live__init(&live, &recorder);

	obstacle = obstacle ?: err ? strerror(-err) : NULL;
	if (obstacle && !options__keep_file(options)) {
		message("cannot record without a file: %s", obstacle);
		return EXIT_FAILURE;
	}
	if (obstacle && command->verbose)
		message("recording to a file first: %s", obstacle);
	recorder.probe = probe__sampling();
	recorder.privileged = perf__is_privileged(options);
	recorder__build(&recorder, obstacle ? NULL : live.control.option,
			obstacle ? NULL : &live.launcher);
	status = EXIT_FAILURE;
	if (is_possible(&recorder)) {
		if (!command->program && !command->duration && !options->quiet &&
		    isatty(STDERR_FILENO))
			message("recording; Ctrl-C stops and draws");
		status = obstacle ? record_to_file(&recorder, series, draw_status) :
				    record_to_pipe(&live, series, draw_status);
	}
	child__exit(&recorder.child);
	return status;
}
