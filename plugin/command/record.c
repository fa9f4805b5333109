// SPDX-License-Identifier: GPL-2.0-only
#include "command/record.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/perf.h"
#include "command/probe.h"
#include "message.h"

/* Just off a round rate, so as not to sample in step with a timer. */
#define DEFAULT_FREQUENCY "997"
#define DWARF_STACKS "dwarf,32768"

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__riscv)
#define CAN_UNWIND true
#else
#define CAN_UNWIND false
#endif

/* The highest kernel.perf_event_paranoid that allows each. */
#define PARANOIA_USER 2
#define PARANOIA_KERNEL 1
#define PARANOIA_SYSTEM 0

struct recorder {
	struct options *options;
	struct child child;
	struct probe probe;
	bool privileged; /* the probe then says nothing of perf's rights */
	pid_t foreign_pid; /* a process of another user, or 0 */
	const char *path;
	char program[PATH_MAX]; /* empty if not known */
	char compression[32], buffer_size[16], duration[32];
};

bool record__is_wanted(const struct command_options *command)
{
	return command->program || command->all_cpus || (command->pids && !command->inputs.nr);
}

int record__check(const struct command_options *command, struct error *error)
{
	const char *option = command->duration	     ? "-d" :
			     command->frequency	     ? "-F" :
			     command->call_graph     ? "--call-graph" :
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
	return 0;
}

static bool waits_count(const struct options *options)
{
	return options->off_cpu || options->wall;
}

/* Whether perf will be allowed to sample user space, and only that. */
static bool is_confined(const struct recorder *recorder)
{
	return !recorder->privileged && !recorder->probe.kernel && !recorder->probe.refusal;
}

static const char *default_event(const struct recorder *recorder)
{
	const struct probe *probe = &recorder->probe;
	bool kernel = !is_confined(recorder);

	/* Only a clock can be added to time spent waiting. */
	if (recorder->options->wall)
		return "cpu-clock";
	/* perf may be allowed what we were not, and then chooses as we would. */
	if (probe->refusal)
		return NULL;
	if (probe->cycles)
		return kernel ? "cycles" : "cycles:u";
	return kernel ? "cpu-clock" : "cpu-clock:u";
}

static const char *default_call_graph(const struct recorder *recorder)
{
	/* A copy of the stack with each sample of each CPU is more than most disks can take. */
	if (!CAN_UNWIND || recorder->options->command.all_cpus ||
	    probe__prefers_frame_pointers(recorder->program))
		return "fp";
	return DWARF_STACKS;
}

static void add_events(struct recorder *recorder, const char *const *events, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		if (events[i])
			child__add(&recorder->child, "-e", events[i]);
	}
}

/* What the user has left open. */
static void add_defaults(struct recorder *recorder)
{
	const struct options *options = recorder->options;
	const struct command_options *command = &options->command;
	const char *call_graph = command->call_graph ?: default_call_graph(recorder);
	struct child *child = &recorder->child;

	child__add(child, "record", "--call-graph", call_graph, "--sample-cpu");
	/* An event that was asked for keeps perf's own rate: a tracepoint's is every hit. */
	if (!command->events.nr && options->view.event && !waits_count(options)) {
		add_events(recorder, &options->view.event, 1);
	} else if (!command->events.nr && (options->wall || !options->off_cpu)) {
		add_events(recorder, (const char *[]){ default_event(recorder) }, 1);
		if (!command->frequency)
			child__add(child, "-F", DEFAULT_FREQUENCY);
	}
	if (waits_count(options))
		child__add(child, "-e", "context-switches/period=1/", "--switch-events");
	if (options->view.weight && !strcmp(options->view.weight, "latency"))
		child__add(child, "--weight");
	/* Watching for BPF programs delays perf's exit by up to a second. */
	if (!command->all_cpus)
		child__add(child, "--no-bpf-event");

	/* perf's default buffer holds only a few milliseconds of stack copies. */
	u32 size = strncmp(call_graph, "dwarf", 5) ? 0 : probe__buffer_size();

	snprintf(recorder->buffer_size, sizeof(recorder->buffer_size), "%uM", size);
	if (size)
		child__add(child, "-m", recorder->buffer_size);
}

/* Adds --cmd, and returns the file that it tells perf to write, or NULL. */
static const char *add_perf_arguments(struct recorder *recorder)
{
	const struct command_options *command = &recorder->options->command;
	const char *text = command->perf_arguments, *path = NULL;
	struct child *child = &recorder->child;
	u32 first = child->words.nr;

	if (strchr("-", text[strspn(text, " ")]))
		child__add(child, "record");
	child__add_split(child, text);
	for (u32 i = first; i < child->words.nr; i++) {
		const char *word = child->words.at[i];

		if ((!strcmp(word, "-o") || !strcmp(word, "--output")) && i + 1 < child->words.nr)
			path = child->words.at[++i];
		else if (!strncmp(word, "--output=", 9))
			path = word + 9;
		else if (!strncmp(word, "-o", 2))
			path = word + 2;
	}
	if (command->call_graph)
		child__add(child, "--call-graph", command->call_graph);
	return path;
}

static void add_target(struct recorder *recorder)
{
	const struct command_options *command = &recorder->options->command;
	struct child *child = &recorder->child;

	if (command->all_cpus)
		child__add(child, "-a");
	else if (command->pids)
		child__add(child, "-p", command->pids);
	if (command->program) {
		child__add(child, "--");
		child__add_words(child, (const char **)command->program, command->nr_program);
	} else if (command->duration) {
		/* Unlike a timer of ours, this starts when sampling does. */
		snprintf(recorder->duration, sizeof(recorder->duration), "%.10g",
			 command->duration);
		child__add(child, "--", "sleep", recorder->duration);
	}
}

static void build(struct recorder *recorder)
{
	const struct options *options = recorder->options;
	const struct command_options *command = &options->command;
	struct child *child = &recorder->child;

	perf__begin(child, options);
	if (command->perf_arguments)
		recorder->path = add_perf_arguments(recorder);
	else
		add_defaults(recorder);
	add_events(recorder, command->events.at, command->events.nr);
	if (command->frequency)
		child__add(child, "-F", command->frequency);
	if (command->compression) {
		snprintf(recorder->compression, sizeof(recorder->compression), "-z%s",
			 command->compression);
		child__add(child, recorder->compression);
	}
	/* Recent kernels refuse a call chain that could hold kernel frames, even for a user event.
	 */
	if (is_confined(recorder))
		child__add(child, "--user-callchains");
	if (options->quiet)
		child__add(child, "-q");
	if (!recorder->path) {
		recorder->path = DEFAULT_RECORDING;
		child__add(child, "-o", recorder->path);
	}
	add_target(recorder);
}

/* Returns 0 or an exit status. perf would first move the previous recording away, then fail. */
static int find_target(struct recorder *recorder)
{
	const struct command_options *command = &recorder->options->command;

	/* sudo has its own PATH and rights. */
	if (command->program && !child__find(command->program[0], recorder->program) &&
	    !command->root) {
		message("cannot run %s: there is no such program%s", command->program[0],
			strchr(command->program[0], '/') ? "" : " on $PATH");
		return STATUS_NOT_FOUND;
	}
	for (char *at = (char *)command->pids; at; at = *at ? at + 1 : NULL) {
		pid_t pid = (pid_t)strtol(at, &at, 10);
		int err = !pid ? ESRCH : kill(pid, 0) ? errno : 0;

		if (err == EPERM)
			recorder->foreign_pid = pid;
		if (err == ESRCH) {
			message("there is no process %d", pid);
			return EXIT_FAILURE;
		}
		snprintf(recorder->program, PATH_MAX, "/proc/%d/exe", pid);
	}
	return 0;
}

static void advise(const struct recorder *recorder)
{
	const struct probe *probe = &recorder->probe;

	if (recorder->privileged || (probe->kernel && !geteuid()))
		return;
	if (recorder->foreign_pid)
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
	/* A switch happens in the kernel, so perf would record no stack at all, and not complain.
	 */
	if (waits_count(options) && is_confined(recorder)) {
		advise(recorder);
		message("--off-cpu and --wall need the right to sample the kernel");
		return false;
	}
	return true;
}

static int read_recording(struct options *options, const char *path)
{
	path = arena__string(&options->arena, path, strlen(path));
	/* As a filter, these would drop the children of the processes. */
	if (!options->command.all_cpus)
		options->command.pids = NULL;
	if (path && array__push(&options->command.inputs, path) >= 0)
		return 0;
	message("out of memory");
	return -ENOMEM;
}

bool record__run(struct options *options, int *status)
{
	struct recorder recorder = { .options = options };

	*status = perf__check() ? find_target(&recorder) : STATUS_NOT_FOUND;
	if (*status)
		return false;
	recorder.probe = probe__sampling();
	recorder.privileged = perf__is_privileged(options);
	build(&recorder);
	*status = EXIT_FAILURE;

	bool recorded = is_possible(&recorder) && run(&recorder, status);

	if (recorded && read_recording(options, recorder.path)) {
		*status = EXIT_FAILURE;
		recorded = false;
	}
	child__exit(&recorder.child);
	return recorded;
}
