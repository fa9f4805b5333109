// SPDX-License-Identifier: GPL-2.0-only
/* What perf calls. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "bus_error.h"
#include "common/about.h"
#include "common/delivery.h"
#include "common/message.h"
#include "common/program.h"
#include "common/progress.h"
#include "folder.h"
#include "interrupt.h"
#include "pager.h"

#define EXPORT __attribute__((visibility("default")))

#define PROGRESS_STEP 256

struct perf_dlfilter_fns perf_dlfilter_fns;

static struct run {
	struct arena words; /* perf frees our arguments before we are done with them */
	struct options options;
	struct perf_args perf_args;
	struct delivery *delivery;
	struct folder folder;
	int stdout_fd;
	u64 nr_seen;
	int error; /* with which we stopped perf */
} run = { .stdout_fd = -1 };

static int parse_options(void *ctx, struct error *error)
{
	int argc;
	char **perfs = perf_dlfilter_fns.args(ctx, &argc);
	char **argv = arena__alloc(&run.words, (argc + 1) * sizeof(*argv));

	if (!argv || perf_args__read(&run.perf_args))
		return -ENOMEM;
	for (int i = 0; i < argc; i++) {
		argv[i] = arena__string(&run.words, perfs[i], strlen(perfs[i]));
		if (!argv[i])
			return -ENOMEM;
	}
	argv[argc] = NULL;

	int status = options__parse(&run.options, OPTIONS_PLUGIN, argc, argv, error);

	run.options.view.no_inline |= run.perf_args.no_inline;
	return status;
}

/* Returns the exit status. */
static int write_result(int perf_status)
{
	const char *partial = NULL;
	struct error error = {};

	if (interrupt__finish())
		partial = "interrupted";
	else if (run.error)
		partial = "out of memory";
	else if (perf_status && !run.nr_seen)
		return perf_status; /* perf has said why */
	else if (perf_status)
		partial = "perf could not read all of the recording";

	progress__show("reading debug info");

	int status = folder__finish(&run.folder, partial, &error);

	if (!status && run.nr_seen && !run.folder.nr_samples && !partial)
		status = profile__noticef(
			&run.folder.profile, "selection", 0, 0, "",
			"perf's filters (--pid, --comms, --time, that of guests) left out all %" PRIu64
			" samples of a recording",
			run.nr_seen);
	if (status) {
		message("%s", run.error ? partial : error__message(&error, status));
		return EXIT_FAILURE;
	}
	return delivery__write(run.delivery, &run.folder.profile, delivery__path(run.delivery));
}

/* stop() is not told whether perf read the whole recording, and its result is ignored. */
static void finish(int perf_status, void *argument UNUSED)
{
	fflush(stdout); /* what perf has printed comes before our messages */

	int status = write_result(perf_status);

	delivery__free(run.delivery);
	/* perf's pager waits for the end of its input, in a later exit handler. */
	if (close(run.stdout_fd) && !status) {
		message("cannot write to standard output: %s", strerror(errno));
		status = EXIT_FAILURE;
	}
	folder__exit(&run.folder);
	options__exit(&run.options);
	perf_args__exit(&run.perf_args);
	arena__exit(&run.words);
	/* glibc goes on with the remaining handlers, and takes the new status. */
	if (status && (!perf_status || run.error))
		exit(status);
}

/* perf says nothing when start() fails, and turns its result into a meaningless status. */
static _Noreturn void fail(int status, const struct error *error, int code)
{
	if (error)
		message("%s", error__message(error, code));
	delivery__free(run.delivery);
	close(run.stdout_fd); /* as in finish() */
	exit(status);
}

EXPORT int start(void **data UNUSED, void *ctx)
{
	struct error error = {};
	int status = parse_options(ctx, &error);

	if (status)
		fail(status == -ENOMEM ? EXIT_FAILURE : STATUS_USAGE, &error, status);
	if (run.options.help || run.options.version)
		exit(about__print(&run.options));

	/* Only text is worth paging. */
	if (!run.options.format || run.options.format->default_file)
		pager__bypass();
	/* perf prints to stdout at times, which must not get into the result. */
	run.stdout_fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
	if (run.stdout_fd < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		fail(EXIT_FAILURE, &error, -errno);
	run.delivery = delivery__new(&run.options, run.stdout_fd);
	if (!run.delivery)
		fail(EXIT_FAILURE, NULL, 0); /* it has said why */
	bus_error__watch();
	status = folder__init(&run.folder, &run.options, &run.perf_args, &error);
	if (status || on_exit(finish, NULL))
		fail(EXIT_FAILURE, &error, status ?: -ENOMEM);
	if (!run.options.quiet)
		progress__start();
	interrupt__hold();
	return 0;
}

static void show_progress(void)
{
	struct survey *survey = &run.folder.survey;

	if (survey__is_done(survey) && survey->nr_samples >= run.nr_seen)
		progress__show("reading samples: %" PRIu64 "%%",
			       run.nr_seen * 100 / survey->nr_samples);
	else
		progress__show("reading samples: %" PRIu64, run.nr_seen);
}

EXPORT int filter_event_early(void *data UNUSED, const struct perf_dlfilter_sample *sample,
			      void *ctx)
{
	if (unlikely(!run.nr_seen++) && !recording__is_live(&run.folder.recording))
		interrupt__watch();
	if (unlikely(run.nr_seen % PROGRESS_STEP == 0))
		show_progress();

	int status = folder__preview(&run.folder, sample, ctx);

	if (unlikely(status < 0))
		run.error = status;
	return status;
}

EXPORT int filter_event(void *data UNUSED, const struct perf_dlfilter_sample *sample, void *ctx)
{
	int status = folder__fold(&run.folder, sample, ctx);

	if (unlikely(status))
		run.error = status;
	return status ?: 1;
}

EXPORT const char *filter_description(const char **long_description)
{
	*long_description =
		"Folds the samples in memory and writes a flame graph to standard output: an SVG\n"
		"that is a picture anywhere and a profiler in a browser. See --dlarg=--help and\n"
		"perf-script-flame(1).";
	return "Draw a flame graph";
}
