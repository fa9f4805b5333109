// SPDX-License-Identifier: GPL-2.0-only
#include "command/runtime.h"

#include <fnmatch.h>
#include <stdio.h>
#include <unistd.h>

#include "base/outbuf.h"
#include "command/probe.h"
#include "common/child.h"
#include "common/message.h"
#include "elf/elf_file.h"

#define BIT(kind) (1U << (kind))
#define MAX_INTERPRETERS 4 /* as in the kernel */
#define MAX_FIRST_LINE 256 /* the same */

static const struct recipe {
	const char *name;
	const char *programs; /* a pattern for the names of it and its launchers */
	const char *variable, *value;
	bool is_list; /* else a value of the user's stands alone */
} recipes[NR_RUNTIMES] = {
	[RUNTIME_NODE] = { "node", "@(node|nodejs|npm|npx|yarn|pnpm)", "NODE_OPTIONS",
			   "--perf-basic-prof --perf-prof --interpreted-frames-native-stack",
			   true },
	/* Before version 16 there is no map, and an unknown option would stop the program. */
	[RUNTIME_JAVA] = { "java", "@(java|javac|mvn?(w)|gradle?(w)|ant|sbt|scala|kotlin|clojure)",
			   "JAVA_TOOL_OPTIONS",
			   "-XX:+IgnoreUnrecognizedVMOptions -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
			   true },
	[RUNTIME_PYTHON] = { "python", "@(python*([0-9.])?([dt])|pytest|uv)", "PYTHONPERFSUPPORT",
			     "1", false },
	[RUNTIME_DOTNET] = { "dotnet", "dotnet", "DOTNET_PerfMapEnabled", "1", false },
};

/* The kinds that @option lists, or -EINVAL. */
static int listed_kinds(const char *option)
{
	int kinds = 0;

	if (!option || !strcmp(option, "auto") || !strcmp(option, "none"))
		return 0;
	do {
		size_t length = strcspn(option, ",");
		int kind = 0;

		while (strncmp(option, recipes[kind].name, length) != 0 ||
		       recipes[kind].name[length]) {
			if (++kind == NR_RUNTIMES)
				return -EINVAL;
		}
		kinds |= (int)BIT(kind);
		option += length;
	} while (*option++);
	return kinds;
}

int runtime__check(const char *option, struct error *error)
{
	if (listed_kinds(option) >= 0)
		return 0;
	return error__set(
		error, -EINVAL,
		"--runtime takes auto, none, or a list of node, java, python and dotnet, not '%s'",
		option);
}

static u32 kind_by_name(const char *path)
{
	for (int kind = 0; kind < NR_RUNTIMES; kind++) {
		if (!fnmatch(recipes[kind].programs, basename(path), FNM_EXTMATCH))
			return BIT(kind);
	}
	return 0;
}

static u32 kind_of_file(struct runtime *runtime, const char *path)
{
	char real[PATH_MAX], beside[PATH_MAX + 32];

	if (!realpath(path, real))
		return 0;
	runtime->wants_frame_pointers |= probe__go_needs_frame_pointers(path);
	/* A .NET program has a launcher of its own name. */
	snprintf(beside, sizeof(beside), "%s.runtimeconfig.json", real);
	return access(beside, F_OK) ? kind_by_name(real) : BIT(RUNTIME_DOTNET);
}

/* How many of @words are "env" with its options and variables. */
static u32 count_env_words(const char *const *words, u32 nr)
{
	u32 i = 1;

	if (strcmp(basename(words[0]), "env") != 0)
		return 0;
	while (i < nr && (words[i][0] == '-' || strchr(words[i], '=')))
		i += fnmatch("@(-[uCa]|--unset|--chdir|--argv0)", words[i], FNM_EXTMATCH) ? 1 : 2;
	return i < nr ? i : 0;
}

/* Follows "env" and "#!" to the program that runs. */
static u32 kind_of_command(struct runtime *runtime, const char *const *words, u32 nr)
{
	char path[PATH_MAX], line[MAX_FIRST_LINE + 1];
	const char *line_words[MAX_FIRST_LINE / 2];

	for (int depth = 0; nr && depth <= MAX_INTERPRETERS; depth++) {
		const char *program = words[count_env_words(words, nr)];
		u32 kind = kind_by_name(program);

		if (kind || !child__find(program, path) || (kind = kind_of_file(runtime, path)))
			return kind;

		int fd = open_plain_file(path);
		ssize_t size = fd < 0 ? 0 : read(fd, line, MAX_FIRST_LINE);

		if (fd >= 0)
			close(fd);
		if (size < 2 || strncmp(line, "#!", 2) != 0)
			break;
		line[size] = 0;
		line[strcspn(line, "\r\n")] = 0;
		nr = 0;
		for (char *rest = line + 2, *word; (word = strtok_r(rest, " \t", &rest));)
			line_words[nr++] = word;
		words = line_words;
	}
	return 0;
}

static u32 kinds_of_processes(struct runtime *runtime, const char *pids)
{
	u32 kinds = 0;
	char path[32];

	for (char *at = (char *)pids; at; at = *at ? at + 1 : NULL) {
		pid_t pid = (pid_t)strtol(at, &at, 10);

		snprintf(path, sizeof(path), "/proc/%d/exe", pid);
		runtime__note_jvm(runtime, pid);
		kinds |= process__is_jvm(pid) ? BIT(RUNTIME_JAVA) : kind_of_file(runtime, path);
	}
	return kinds;
}

/* The word of the program's "env" that sets @variable, or NULL. */
static const char **find_assignment(struct runtime *runtime, const char *variable)
{
	size_t length = strlen(variable);

	for (u32 i = count_env_words(runtime->program.at, runtime->program.nr); i--;) {
		if (!strncmp(runtime->program.at[i], variable, length) &&
		    runtime->program.at[i][length] == '=')
			return &runtime->program.at[i];
	}
	return NULL;
}

/* The user's options come last, and so prevail. */
static int follow(struct runtime *runtime, const struct recipe *recipe)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char **assignment = find_assignment(runtime, recipe->variable);
	const char *users = assignment ? strchr(*assignment, '=') + 1 : getenv(recipe->variable);
	bool is_set = users && *users;

	outbuf__printf(&text, "%s=%s", recipe->variable,
		       is_set && !recipe->is_list ? users : recipe->value);
	if (is_set && recipe->is_list)
		outbuf__printf(&text, " %s", users);

	const char *word =
		text.error ? NULL : arena__string(&runtime->arena, text.data, text.length);

	if (!word)
		return -ENOMEM;
	if (runtime->command->verbose)
		message("setting %s", word);
	if (is_set && strstr(users, "--perf-prof"))
		runtime->tidies = false;
	if (assignment)
		*assignment = word;
	return array__push(&runtime->environment, word) < 0 ? -ENOMEM : 0;
}

static int prepare_program(struct runtime *runtime)
{
	runtime->tidies = runtime->asked & BIT(RUNTIME_NODE);
	array__for_each(word, &runtime->program)
		runtime->tidies &= strcmp(*word, "--perf-prof") != 0;
	for (int kind = 0; kind < NR_RUNTIMES; kind++) {
		if (runtime->asked & BIT(kind) && follow(runtime, &recipes[kind]))
			return -ENOMEM;
	}
	/* As coarse as the times of files. */
	clock_gettime(CLOCK_REALTIME_COARSE, &runtime->start);
	return 0;
}

int runtime__init(struct runtime *runtime, const struct command_options *command)
{
	*runtime = (struct runtime){ .command = command };
	for (int i = 0; i < command->nr_program; i++) {
		if (array__push(&runtime->program, command->program[i]) < 0)
			return -ENOMEM;
	}

	u32 kinds = kind_of_command(runtime, runtime->program.at, runtime->program.nr) |
		    kinds_of_processes(runtime, command->selection.pids);

	runtime->asked = command->runtime && strcmp(command->runtime, "auto") != 0 ?
				 (u32)listed_kinds(command->runtime) :
				 kinds;
	kinds |= runtime->asked;
	/* Python's own frames have unwind tables, and mostly no frame pointers. */
	runtime->wants_frame_pointers |= (kinds & ~BIT(RUNTIME_PYTHON)) != 0;
	runtime->wants_monotonic_clock = kinds & (BIT(RUNTIME_NODE) | BIT(RUNTIME_DOTNET));
	return command->program ? prepare_program(runtime) : 0;
}

void runtime__note_mapping(struct runtime *runtime, pid_t pid, const char *path)
{
	const struct command_options *command = runtime->command;

	/* With both options, the other processes are recorded but not drawn. */
	if (runtime->asked & BIT(RUNTIME_JAVA) && strstr(path, JVM_LIBRARY) &&
	    !(command->all_cpus && command->selection.pids))
		runtime__note_jvm(runtime, pid);
	runtime__note_litter(runtime, path);
}

void runtime__exit(struct runtime *runtime)
{
	array__exit(&runtime->jvms);
	array__exit(&runtime->environment);
	array__exit(&runtime->program);
	string_pool__exit(&runtime->folders);
	arena__exit(&runtime->arena);
}
