// SPDX-License-Identifier: GPL-2.0-only
#include "command/script.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/interruption.h"
#include "command/live.h"
#include "command/perf.h"
#include "command/relay.h"
#include "command/source.h"
#include "common/handover.h"
#include "common/message.h"
#include "common/request.h"
#include "input/input.h"
#include "profile/rebuild.h"

struct script {
	struct source *source;
	struct child child;
	struct outbuf dlargs;
	const char *path; /* for perf's -i */
	int input; /* for its standard input, or -1 */
	bool is_live; /* the records come as they are recorded */
	bool is_inflated; /* by us, from a file */
};

static void script__exit(struct script *script)
{
	child__exit(&script->child);
	outbuf__exit(&script->dlargs);
}

/* After its magic, the header has its own size, in either byte order. */
static bool has_pipe_format(const struct source *source)
{
	u64 size;

	memcpy(&size, source->start + INPUT_MAGIC_SIZE, sizeof(size));
	return size == sizeof(source->start) || __builtin_bswap64(size) == sizeof(source->start);
}

/* Whether perf would read the file too, and needs nothing of it that a pipe lacks. */
static bool may_pipe(const struct source *source, const struct stat *status)
{
	const struct command_options *command = &source->options->command;

	return (command->force || command->root || !status->st_uid ||
		status->st_uid == geteuid()) &&
	       !strchr(source->selection->time ?: "", '%') && !source->selection->cpus;
}

/* Sets ->path and ->input. Returns 0 or a negative errno. */
static int choose_input(struct script *script)
{
	struct source *source = script->source;
	struct stat status = {};

	script->path = strcmp(source->path, "-") ? source->path : "/dev/stdin";
	script->input = source->inflated_fd;
	source->inflated_fd = -1;
	if (script->input >= 0) {
		script->path = "/dev/stdin";
		return 0;
	}
	if (source->fd < 0 || fstat(source->fd, &status) || S_ISDIR(status.st_mode))
		return 0;
	if (S_ISREG(status.st_mode)) {
		script->input = may_pipe(source, &status) ? relay__inflate(source->fd) : -ENOENT;
		script->is_inflated = script->input >= 0;
		script->path = script->is_inflated ? "-" : script->path;
		return script->input >= 0 || script->input == -ENOENT ? 0 : script->input;
	}
	script->is_live = source->live || has_pipe_format(source);
	script->path = script->is_live ? "-" : "/dev/stdin";
	if (source->live) {
		script->input = source->fd;
		source->fd = -1;
	} else if (script->is_live) {
		script->input = relay__pipe(source->start, source->start_size, source->fd);
	} else {
		script->input = relay__file(source->start, source->start_size, source->fd);
	}
	return script->input < 0 ? script->input : 0;
}

static void add_value(struct child *child, const char *option, const char *value)
{
	if (value)
		child__add(child, option, value);
}

static void add_live(struct child *child, const struct live *live)
{
	const struct options *options = live->recorder->options;
	const struct command_options *command = &options->command;

	child__add(child, *live->launcher.option ? "--dlarg=--launched" : NULL);
	if (options__keep_file(options))
		child__add(child, "--dlarg=--keep-file=" DEFAULT_RECORDING,
			   command->call_graph || command->perf_arguments ?
				   "--dlarg=--keep-stacks" :
				   NULL);
	/* These are for perf record. perf script ends after it, with all of its records. */
	sigaddset(&child->blocked, SIGINT);
	sigaddset(&child->blocked, SIGTERM);
}

static void add_filter(struct script *script)
{
	const struct options *options = script->source->options;
	struct outbuf *dlargs = &script->dlargs;
	struct child *child = &script->child;

	child__add(child, "--dlfilter", perf__filter(), "--dlarg=--profile-only",
		   options->quiet ? "--dlarg=--quiet" : NULL);
	options__put_dlargs(options, script->source->series, dlargs);
	child->out_of_memory |= dlargs->error != 0;
	for (size_t at = 0; !dlargs->error && at < dlargs->length;
	     at += strlen(dlargs->data + at) + 1)
		child__add(child, dlargs->data + at);
	if (script->source->series && options__are_periodic(options)) {
		child__add(child, options->by_period ? "--dlarg=--by-period" : NULL);
		sigaddset(&child->blocked, SIGUSR1); /* until flame.so catches it */
	}
}

/* Returns 0 or an exit status. */
static int start(struct script *script, int profile_fd)
{
	const struct source *source = script->source;
	const struct command_options *command = &source->options->command;
	const struct selection *selection = source->selection;
	struct child *child = &script->child;
	int err = choose_input(script);

	if (err) {
		message("cannot pass %s on to perf: %s", source->name, strerror(-err));
		return EXIT_FAILURE;
	}
	if (script->is_live && source->series)
		request__announce(source->options);
	perf__begin(child, source->options, NULL, 0);
	child__add(child, "script", "-i", script->path,
		   command->root || command->force ? "--force" : NULL);
	add_value(child, "--symfs", command->symfs);
	add_value(child, "--vmlinux", command->vmlinux);
	add_value(child, "--kallsyms", command->kallsyms);
	add_value(child, "--time", selection->time);
	add_value(child, "--cpu", selection->cpus);
	add_value(child, "--pid", selection->pids);
	add_value(child, "--tid", selection->tids);
	add_value(child, "--comms", selection->comms);
	add_filter(script);
	if (source->live)
		add_live(child, source->live);

	int status = child__start(child, script->input, profile_fd);

	if (script->input >= 0)
		close(script->input);
	return status;
}

/* Passes on the results before the last. Returns 1 if the last has come, 0 or a negative errno. */
static int receive(struct script *script, int fd, struct profile *profile, struct error *error)
{
	struct source *source = script->source;

	for (;;) {
		struct profile next CLEANUP(profile__exit) = {};
		struct handover handover = {};
		int status = profile__init(&next) ?: handover__receive(fd, &handover, &next, error);

		if (status <= 0)
			return status;
		if (handover.is_last || !source->series) {
			profile__swap(profile, &next);
			source->date = handover.date;
			return 1;
		}
		series__add(source->series, &next, handover.date, script->is_live);
	}
}

static void forward_signals(const struct script *script, pid_t pid)
{
	if (script->source->live)
		return;
	/* Where we feed perf from a file, to stop feeding it is enough. */
	if (!script->is_inflated)
		interruption__forward(pid);
	request__forward(pid);
}

int script__read(struct source *source, struct profile *profile)
{
	struct script script CLEANUP(script__exit) = { source, .dlargs.fd = OUTBUF_MEMORY };
	struct error error = {};
	int ends[2];

	if (!perf__check())
		return STATUS_NOT_FOUND;
	if (pipe2(ends, O_CLOEXEC)) {
		message("cannot read %s: %s", source->name, strerror(errno));
		return EXIT_FAILURE;
	}

	int status = start(&script, ends[1]);

	close(ends[1]);
	forward_signals(&script, status ? 0 : script.child.pid);

	int received = status ? 0 : receive(&script, ends[0], profile, &error);

	close(ends[0]);
	if (status)
		return status;
	status = source->perf_status = child__wait(&script.child);
	forward_signals(&script, 0);
	if (is_killed(status))
		message("perf script was ended by a signal: %s", strsignal(status - STATUS_SIGNAL));
	if (received > 0 && script.is_inflated && interruption__happened())
		received = profile__set(profile, &profile->facts, FACT_PARTIAL, "interrupted") < 0 ?
				   -ENOMEM :
				   1;
	if (received > 0 || (!received && !status))
		return 0;
	if (received)
		message("%s", error__message(&error, received));
	else if (status != EXIT_FAILURE && !is_killed(status)) /* 1 is flame.so's, with a cause */
		message("perf could not read %s", source->name);
	return status ?: EXIT_FAILURE;
}
