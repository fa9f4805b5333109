// SPDX-License-Identifier: GPL-2.0-only
#include "command/recorder.h"

#include <sched.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command/interruption.h"
#include "command/perf.h"
#include "common/message.h"
#include "fold/sched/family.h"

/* Just off a round rate, so as not to sample in step with a timer. */
#define DEFAULT_FREQUENCY 997
#define DEFAULT_FREQUENCY_TEXT "997"
/* So many busy CPUs send as many copies of stacks at that rate as a pipe can carry. */
#define MAX_PIPED_CPUS 32
#define DWARF_STACKS "dwarf,32768"
#define SWITCHES "context-switches/period=1"

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__riscv)
#define CAN_UNWIND true
#else
#define CAN_UNWIND false
#endif

static const char *default_event(const struct recorder *recorder)
{
	const struct probe *probe = &recorder->probe;
	bool kernel = !recorder__is_confined(recorder);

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
	    recorder->runtime->wants_frame_pointers)
		return "fp";
	/* Through a pipe, those of each switch would make more switches than they tell of. */
	if (recorder->options->wakers && !options__keep_file(recorder->options))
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

/* perf's -F would thin out the wake-ups too, and a tracepoint takes no period of its own. */
static bool has_own_rates(const struct options *options)
{
	return options->wakers && !options->command.perf_arguments && !options->command.events.nr;
}

/* A waker may be anywhere, so the whole system is recorded, with a note of whose waits count. */
static void add_wakers(struct recorder *recorder)
{
	const struct command_options *command = &recorder->options->command;
	char *switches = recorder->switches;

	if (command->all_cpus)
		snprintf(switches, sizeof(recorder->switches), SWITCHES "/");
	else
		snprintf(switches, sizeof(recorder->switches), SWITCHES ",name=" FAMILY_EVENT "%s/",
			 command->selection.pids ?: FAMILY_LAUNCHED);
	for (char *at = switches + strlen(SWITCHES) + 1; (at = strchr(at, ','));)
		*at = '-';
	child__add(&recorder->child, "-e", switches, "--switch-events", "-e", "sched:sched_waking");
}

static void add_frequency(struct recorder *recorder, bool pipes_stacks)
{
	cpu_set_t cpus;
	int nr = pipes_stacks && !sched_getaffinity(0, sizeof(cpus), &cpus) ? CPU_COUNT(&cpus) : 1;
	int rate = nr > MAX_PIPED_CPUS ? (DEFAULT_FREQUENCY * MAX_PIPED_CPUS / nr) | 1 :
					 DEFAULT_FREQUENCY;

	if (rate != DEFAULT_FREQUENCY && !recorder->options->quiet)
		message("sampling at %d Hz, so as to keep up with %d CPUs. -F chooses another rate",
			rate, nr);
	snprintf(recorder->frequency, sizeof(recorder->frequency), "%d", rate);
	child__add(&recorder->child, "-F", recorder->frequency);
}

/* Where a PMU can give SVE's vector length, perf asks it of all events, and the others refuse. */
static void add_plain_registers(struct recorder *recorder UNUSED)
{
#ifdef __aarch64__
	if (getauxval(AT_HWCAP) & HWCAP_SVE)
		child__add(&recorder->child,
			   "--user-regs=x0,x1,x2,x3,x4,x5,x6,x7,x8,x9,x10,x11,x12,x13,x14,x15,x16,"
			   "x17,x18,x19,x20,x21,x22,x23,x24,x25,x26,x27,x28,x29,lr,sp,pc");
#endif
}

/* What the user has left open. */
static void add_defaults(struct recorder *recorder, bool is_piped)
{
	const struct options *options = recorder->options;
	const struct command_options *command = &options->command;
	const char *call_graph = command->call_graph ?: default_call_graph(recorder);
	bool copies_stacks = !strncmp(call_graph, "dwarf", 5);
	struct child *child = &recorder->child;

	child__add(child, "record", "--call-graph", call_graph, "--sample-cpu");
	/* An event that was asked for keeps perf's own rate: a tracepoint's is every hit. */
	if (!command->events.nr && options->view.event && !waits_count(options)) {
		add_events(recorder, &options->view.event, 1);
	} else if (has_own_rates(options)) {
		snprintf(recorder->clock, sizeof(recorder->clock), "cpu-clock/freq=%s/",
			 command->frequency ?: DEFAULT_FREQUENCY_TEXT);
		if (options->wall)
			child__add(child, "-e", recorder->clock);
	} else if (!command->events.nr && (options->wall || !options->off_cpu)) {
		add_events(recorder, (const char *[]){ default_event(recorder) }, 1);
		if (!command->frequency)
			add_frequency(recorder, is_piped && copies_stacks);
	}
	if (options->wakers)
		add_wakers(recorder);
	else if (waits_count(options))
		child__add(child, "-e", SWITCHES "/", "--switch-events");
	if (waits_count(options) && copies_stacks)
		add_plain_registers(recorder);
	if (options->view.weight && !strcmp(options->view.weight, "latency"))
		child__add(child, "--weight");
	/* Watching for BPF programs delays perf's exit by up to a second. */
	if (!command->all_cpus)
		child__add(child, "--no-bpf-event");

	/* perf's default buffer holds only a few milliseconds of stack copies. */
	u32 size = copies_stacks ? probe__buffer_size(recorder->privileged) : 0;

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

static void add_target(struct recorder *recorder, const struct launcher *launcher)
{
	const struct command_options *command = &recorder->options->command;
	struct child *child = &recorder->child;

	if (command->all_cpus || (recorder->options->wakers && !command->perf_arguments))
		child__add(child, "-a");
	else if (command->selection.pids)
		child__add(child, "-p", command->selection.pids);
	if (command->program) {
		child__add(child, "--");
		if (launcher && launcher->socket >= 0)
			child__add(child, launcher->self, launcher->option);
		child__add_words(child, recorder->runtime->program.at,
				 recorder->runtime->program.nr);
	} else if (command->duration) {
		/* Unlike a timer of ours, this starts when sampling does. */
		snprintf(recorder->duration, sizeof(recorder->duration), "%.10g",
			 command->duration);
		child__add(child, "--", "sleep", recorder->duration);
	}
}

void recorder__build(struct recorder *recorder, const char *control,
		     const struct launcher *launcher)
{
	const struct options *options = recorder->options;
	const struct command_options *command = &options->command;
	struct child *child = &recorder->child;

	perf__begin(child, options, recorder->runtime->environment.at,
		    recorder->runtime->environment.nr);
	if (command->perf_arguments)
		recorder->path = add_perf_arguments(recorder);
	else
		add_defaults(recorder, control);
	/* Our ticks tell time by that clock, and so does a jitdump. */
	if (options__are_periodic(options) ||
	    (recorder->runtime->wants_monotonic_clock && !command->perf_arguments))
		child__add(child, "-k", "mono");
	add_events(recorder, command->events.at, command->events.nr);
	if (command->frequency && !has_own_rates(options))
		child__add(child, "-F", command->frequency);
	if (command->compression) {
		snprintf(recorder->compression, sizeof(recorder->compression), "-z%s",
			 command->compression);
		child__add(child, recorder->compression);
	}
	/* Recent kernels refuse a chain that could hold kernel frames, even of a user event. */
	if (recorder__is_confined(recorder))
		child__add(child, "--user-callchains");
	if (options->quiet)
		child__add(child, "-q");
	if (!recorder->path) {
		recorder->path = DEFAULT_RECORDING;
		child__add(child, "-o", control ? "-" : recorder->path);
	}
	if (control)
		child__add(child, "--control", control);
	add_target(recorder, launcher);
}

bool recorder__start(struct recorder *recorder, int stdout_fd)
{
	interruption__catch();
	recorder->status = child__start(&recorder->child, -1, stdout_fd);
	if (recorder->status)
		return false;
	interruption__forward(recorder->child.pid);
	guard__init(&recorder->guard, recorder->child.pid);
	return true;
}

void recorder__start_timer(const struct recorder *recorder)
{
	const struct command_options *command = &recorder->options->command;

	interruption__schedule(command->program ? command->duration : 0);
}

void recorder__wait(struct recorder *recorder)
{
	const struct options *options = recorder->options;

	/* Until it is reaped, its id is no other process's. */
	TEMP_FAILURE_RETRY(waitid(P_PID, recorder->child.pid, &(siginfo_t){}, WEXITED | WNOWAIT));
	interruption__forward(0);
	guard__exit(&recorder->guard);
	recorder->status = child__wait(&recorder->child);

	/* perf ends by the signal that ended its program, which may be our sleep. */
	bool was_stopped = recorder->status == STATUS_SIGNAL + SIGTERM ||
			   recorder->status == STATUS_SIGNAL + SIGINT;

	if (interruption__was_scheduled() && !options->quiet)
		message("-d has ended the program after %g s, so this is not its whole run",
			options->command.duration);
	if (interruption__happened() || (was_stopped && !options->command.program))
		recorder->status = 0;
}
