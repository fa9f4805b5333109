// SPDX-License-Identifier: GPL-2.0-only
/*
 * flame.so as a program: "flame.so [-i FILE] [OPTIONS]" has perf load it as a
 * filter. That is how perf 7.4 and later run the file given to "perf script -s".
 */
#include <limits.h>
#include <unistd.h>

#include "common/about.h"
#include "common/message.h"
#include "common/program.h"

/* Linkers name a loader only in programs. */
__attribute__((used, section(".interp"))) static const char loader[] = FLAME_LOADER;

static bool names_input(const char *word)
{
	return !strncmp(word, "-i", 2) || !strcmp(word, "--input") || !strncmp(word, "--input=", 8);
}

/* Moves the words that name the input to @command, and returns how many of @argv remain. */
static int take_input(char **argv, const char **command)
{
	int nr_kept = 0;

	for (char **word = argv; *word;) {
		bool is_input = names_input(*word);

		if (!nr_kept && !strcmp(*word, "--")) {
			word++;
			continue;
		}
		for (int left = 1 + options__takes_value(*word); left && *word; left--) {
			if (is_input)
				*command++ = *word++;
			else
				argv[nr_kept++] = *word++;
		}
	}
	argv[nr_kept] = NULL;
	return nr_kept;
}

int main(int argc, char **argv)
{
	char self[PATH_MAX];
	const char *start[] = { perf__name(), "--no-pager", "script", "--dlfilter", self };
	const char **command = calloc(ARRAY_SIZE(start) + 2 * (size_t)argc, sizeof(*command));

	if (!command || !realpath("/proc/self/exe", self)) {
		message("cannot start perf: %s", strerror(errno));
		free(command);
		return EXIT_FAILURE;
	}

	const char **end = mempcpy(command, start, sizeof(start));
	int nr_ours = take_input(++argv, end);
	struct options options;
	struct error error;

	/* perf would first want a recording. Mistakes are left for the filter to report. */
	if (!options__parse(&options, OPTIONS_PLUGIN, nr_ours, argv, &error) &&
	    (options.help || options.version))
		exit(about__print(&options));

	while (*end)
		end++;
	for (int i = 0; i < nr_ours; i++) {
		*end++ = "--dlarg";
		*end++ = argv[i];
	}
	execvp(command[0], (char **)command);
	message("cannot run %s: %s", command[0], strerror(errno));
	exit(STATUS_NOT_FOUND);
}
