// SPDX-License-Identifier: GPL-2.0-only
/* perf-flame, which perf runs as "perf flame": records or reads, draws, and opens. */
#include <stdio.h>
#include <unistd.h>

#include "command/draw.h"
#include "command/launcher.h"
#include "command/record.h"
#include "command/source.h"
#include "common/about.h"
#include "common/child.h"
#include "common/destination.h"
#include "common/message.h"
#include "common/request.h"
#include "common/streams.h"

static int print_completions(const char *shell)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = STDOUT_FILENO };
	struct error error = {};
	int err = options__write_completions(shell, &out, &error) ?: outbuf__flush(&out);

	if (err)
		message("%s", error__message(&error, err));
	return err == -EINVAL ? STATUS_USAGE : err ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* A recorded program has standard output to itself, and only a file can be opened. */
static void choose_output(struct options *options)
{
	const struct output_format *format = options->format ?: output_formats;
	static char name[64];
	bool needs_file = options->command.open || options->then || options->when_cpu;

	if (options->output || (!needs_file && !record__is_wanted(&options->command)))
		return;
	/* Each episode gets a file. */
	snprintf(name, sizeof(name), "flamegraph%s%.*s", options->when_cpu ? "-%Y%m%d-%H%M%S" : "",
		 (int)strcspn(format->extensions, " "), format->extensions);
	if (format->default_file && !options->when_cpu)
		options->output = format->default_file;
	else if (needs_file || !isatty(STDOUT_FILENO))
		options->output = name;
}

/* The last step of parsing: nothing changes @options after it. */
static int complete(struct options *options, struct error *error)
{
	struct command_options *command = &options->command;
	int err = record__check(command, error);

	if (err)
		return err;
	choose_output(options);
	if ((command->open || options->then) && destination__is_stdout(options->output))
		return error__set(error, -EINVAL, "--%s needs a file, not standard output",
				  command->open ? "open" : "then");
	if (options__are_periodic(options) && command->inputs.nr > 1)
		return error__set(error, -EINVAL,
				  "--every and --last take one recording, not several");
	if (!record__is_wanted(command) && !command->inputs.nr &&
	    array__push(&command->inputs, source__default()) < 0)
		return -ENOMEM;
	return 0;
}

/* The result is whole even if this fails, so it has no status. */
static void open_result(const struct options *options, const char *path)
{
	struct child child CLEANUP(child__exit) = { .verbose = options->command.verbose };
	const char *browser = getenv("BROWSER");
	/* A whole path cannot be taken for an option or a URL. */
	char *whole = realpath(path, NULL);

	child__add_split(&child, browser ?: "");
	if (!child.words.nr)
		child__add(&child, "xdg-open");
	child__add(&child, whole);
	if (!whole || child__launch(&child))
		message("could not open %s. Name a browser in $BROWSER", whole ?: path);
	free(whole);
}

static int run(const struct options *options, struct runtime *runtime, struct delivery *delivery)
{
	const struct command_options *command = &options->command;
	struct inputs inputs = { command->inputs.at, command->inputs.nr,
				 .selection = command->selection };
	int program_status = 0, status = draw__read_baselines(options, delivery);
	struct series series;

	if (status)
		return status;
	series__init(&series, options, delivery);
	request__listen(options);
	if (record__is_wanted(command))
		program_status = record__run(options, runtime, &series, &status);
	else
		status = draw(&inputs, options, &series);
	if (series.nr_written && command->open)
		open_result(options, delivery__path(delivery));
	return program_status ?: status;
}

int main(int argc, char **argv)
{
	if (argc > 1 && !strncmp(argv[1], LAUNCH_OPTION, strlen(LAUNCH_OPTION)))
		return launcher__main(argv + 1);

	struct options options CLEANUP(options__exit) = {};
	struct error error = {};
	int err = options__parse(&options, OPTIONS_COMMAND, argc - 1, argv + 1, &error);

	streams__reserve();
	if (!err && (options.help || options.version))
		return about__print(&options);
	if (!err && options.command.completions)
		return print_completions(options.command.completions);
	if (err || (err = complete(&options, &error))) {
		message("%s", error__message(&error, err));
		return STATUS_USAGE;
	}

	struct delivery *delivery = delivery__new(&options, STDOUT_FILENO);
	struct runtime runtime CLEANUP(runtime__exit) = {};
	int status = delivery && !runtime__init(&runtime, &options.command) ?
			     run(&options, &runtime, delivery) :
			     EXIT_FAILURE;

	delivery__free(delivery);
	return status;
}
