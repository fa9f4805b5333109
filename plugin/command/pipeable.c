// SPDX-License-Identifier: GPL-2.0-only
#include "command/pipeable.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

#include "common/child.h"

/* perf record's options that only choose what is sampled. */
#define FLAGS "abdgiqRsTW"
#define LETTERS_WITH_VALUE "cCeFGjmptu"
#define LONG_OPTIONS                                                                               \
	"--@(event|count|freq|call-graph|all-cpus|cpu|pid|tid|uid|cgroup|filter|mmap-pages|data|"  \
	"weight|timestamp|period|raw-samples|stat|branch-any|branch-filter|sample-cpu|no-inherit|" \
	"switch-events|user-callchains|kernel-callchains|all-user|all-kernel|no-bpf-event|quiet|"  \
	"buildid-mmap|namespaces|exclude-perf)?(=*)"

/* These keep their data outside the records. */
#define HARDWARE_TRACES "*@(intel_pt|intel_bts|cs_etm|arm_spe|hisi_ptt|cpum_sf)*"

/* With :S a sample holds running counts, so the launcher's samples cannot be left out. */
#define RUNNING_COUNTS "*:*([a-zA-Z])S*([a-zA-Z])?(,*)"

static bool is_harmless(const char *word)
{
	if (!fnmatch("@(" HARDWARE_TRACES "|" RUNNING_COUNTS ")", word, FNM_EXTMATCH))
		return false;
	if (word[0] != '-')
		return true;
	if (word[1] == '-')
		return !fnmatch(LONG_OPTIONS, word, FNM_EXTMATCH);
	return strchr(LETTERS_WITH_VALUE, word[1 + strspn(word + 1, FLAGS)]);
}

static bool are_harmless(const struct command_options *command)
{
	struct child line CLEANUP(child__exit) = {};
	bool harmless = true;

	child__add_split(&line, command->perf_arguments ?: "");
	/* Such as "mem record", which adds options of its own. */
	if (line.words.nr && line.words.at[0][0] != '-' && strcmp(line.words.at[0], "record") != 0)
		return false;
	child__add_words(&line, command->events.at, command->events.nr);
	array__for_each(word, &line.words)
		harmless &= is_harmless(*word);
	return harmless && !line.out_of_memory;
}

static bool perf_answers_pings(void)
{
	struct child child CLEANUP(child__exit) = { .joins_output = true };
	char help[4096] = "";
	size_t length = 0;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return false;
	child__add(&child, perf__name(), "record", "-h", "--control");

	bool has_started = !child__start(&child, -1, ends[1]);

	close(ends[1]);
	for (ssize_t got; (got = read(ends[0], help + length, sizeof(help) - 1 - length)) > 0;)
		length += got;
	close(ends[0]);
	if (has_started)
		child__wait(&child);
	return strstr(help, "--control") && strstr(help, "'snapshot'");
}

const char *pipeable__obstacle(const struct options *options)
{
	const struct command_options *command = &options->command;
	bool copies_all_switches = command->all_cpus && (options->off_cpu || options->wall) &&
				   command->call_graph && !strncmp(command->call_graph, "dwarf", 5);

	/* A pipe's reader is woken for each copy of a stack, which would make two more of them. */
	if (options__keep_file(options) && (options->wakers || copies_all_switches))
		return "the switches of its reader would be recorded too";
	if (!are_harmless(command))
		return "what --cmd or -e asks for cannot go through a pipe";
	if (command->selection.time && strchr(command->selection.time, '%'))
		return "--time in percent needs the whole recording";
	if (command->selection.cpus)
		return "perf script has no --cpu on a pipe";
	if (command->compression && options__keep_file(options))
		return "perf compresses its file itself";
	/* perf finds our descriptors there. */
	if (access("/proc/self/fd", X_OK))
		return "/proc is not mounted";
	return perf_answers_pings() ? NULL : "this perf has no record --control";
}
