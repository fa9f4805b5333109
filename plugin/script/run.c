// SPDX-License-Identifier: GPL-2.0-only
#include "run.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "bus_error.h"
#include "common/about.h"
#include "common/message.h"
#include "common/program.h"
#include "common/progress.h"
#include "common/request.h"
#include "common/streams.h"
#include "fold/engine.h"
#include "input.h"
#include "interrupt.h"
#include "keeper.h"
#include "pager.h"
#include "perf_args.h"
#include "perfdata/tick.h"
#include "results.h"

#define PROGRESS_STEP 256

static struct run {
	struct arena words; /* perf frees our arguments before we are done with them */
	struct options options;
	struct perf_args perf_args;
	struct results results;
	struct keeper keeper;
	struct perf_input input;
	struct engine_options engine_options;
	struct engine engine;
	int stdout_fd;
	bool has_begun;
	u64 nr_seen, nr_folded;
	int error; /* with which we stopped perf */
	bool failed; /* and have said so */
} run = { .stdout_fd = -1 };

static int parse_options(int argc, char **perfs, struct error *error)
{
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
	run.options.command.symfs = run.perf_args.symfs;
	run.options.command.vmlinux = run.perf_args.vmlinux;
	return status;
}

static int start_engine(struct error *error)
{
	run.engine_options.writer =
		keeper__init(&run.keeper, run.options.keep_file, &run.input.session.header);
	results__follow(&run.results, &run.engine, &run.input.session);
	return engine__init(&run.engine, &run.engine_options, &run.input.session,
			    &run.input.sideband, error);
}

/* Returns the exit status. */
static int write_result(int perf_status)
{
	const char *partial = NULL;
	struct error error = {};

	if (interrupt__finish())
		partial = "interrupted";
	else if (run.error)
		partial = run.error == -ENOMEM ? "out of memory" : strerror(-run.error);
	else if (perf_status && !run.nr_seen)
		return perf_status; /* perf has said why */
	else if (perf_status)
		partial = "perf could not read all of the recording";

	progress__show("reading debug info");

	struct profile profile CLEANUP(profile__exit) = {};
	int status = 0;

	/* perf reads no more, so a tap that has not come to the end never would. */
	if (run.input.is_tapped)
		sideband__cancel(&run.input.sideband);
	if (run.input.is_tapped && !run.has_begun)
		status = start_engine(&error);
	status = status ?: engine__finish(&run.engine, partial, &profile, &error);
	if (!status && run.nr_seen && !run.nr_folded && !profile.totals.nr && !partial)
		status = profile__noticef(
			&profile, "selection", 0, 0,
			run.perf_args.time ?
				"--time is on perf's clock; for seconds from the start, use --range" :
				"",
			"perf's filters (--pid, --comms, --time, that of guests) left out all %" PRIu64
			" samples of a recording",
			run.nr_seen);

	bool is_kept = keeper__finish(&run.keeper, &profile, &run.engine.options.paths);

	if (status)
		message("%s", run.error ? partial : error__message(&error, status));
	return results__finish(&run.results, status ? NULL : &profile) ?: status || !is_kept;
}

/* stop() is not told whether perf read the whole recording, and its result is ignored. */
static void finish(int perf_status, void *argument UNUSED)
{
	if (run.failed)
		return;
	fflush(stdout); /* what perf has printed comes before our messages */

	int status = write_result(perf_status);

	results__exit(&run.results);
	/* perf's pager waits for the end of its input, in a later exit handler. */
	if (close(run.stdout_fd) && !status) {
		message("cannot write to standard output: %s", strerror(errno));
		status = EXIT_FAILURE;
	}
	engine__exit(&run.engine);
	debug_dirs__exit(&run.engine_options.paths.debug_dirs);
	perf_input__exit(&run.input);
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
	run.failed = true;
	if (error)
		message("%s", error__message(error, code));
	results__exit(&run.results);
	close(run.stdout_fd); /* as in finish() */
	exit(status);
}

static int open_input(struct resolver resolver, struct error *error)
{
	const struct options *options = &run.options;
	const struct perf_args *args = &run.perf_args;

	run.engine_options = (struct engine_options){
		.view = &options->view,
		.timeline = options->timeline,
		.times_waits = options->off_cpu || options->wall,
		.off_cpu = { options->wall, options->wakers, args->time, args->relative_time,
			     args->chosen_cpus },
		/* perf sets the variable, after its config and --symfs. */
		.paths = { .symfs = args->symfs,
			   .flat_symfs = args->flat_symfs,
			   .buildid_dir = getenv("PERF_BUILDID_DIR"),
			   .vmlinux = args->vmlinux },
		.kallsyms = args->kallsyms,
		.unordered = args->unordered,
		.unfiltered = !args->may_filter,
		.resolver = resolver,
		.keep_stacks = options->keep_stacks,
		.launcher = options->launched ? COMMAND_NAME : NULL,
	};

	array__for_each(path, &options->debug_dirs) {
		int err = debug_dirs__add(&run.engine_options.paths.debug_dirs, *path, error);

		if (err)
			return err;
	}

	int err = perf_input__init(
		&run.input, args->input,
		options->keep_file ? SIDEBAND_ALL : engine_options__sideband(&run.engine_options));

	/* A pipe's header has come with its first sample. */
	return err || run.input.is_tapped ? err : start_engine(error);
}

void run__start(int argc, char **argv, struct resolver resolver)
{
	struct error error = {};
	int status = parse_options(argc, argv, &error);

	if (status)
		fail(status == -ENOMEM ? EXIT_FAILURE : STATUS_USAGE, &error, status);
	if (run.options.help || run.options.version)
		exit(about__print(&run.options));

	if (delivery__needs_terminal(&run.options))
		pager__bypass();
	run.stdout_fd = streams__take_stdout();
	if (run.stdout_fd < 0)
		fail(EXIT_FAILURE, &error, run.stdout_fd);
	if (!results__init(&run.results, &run.options, run.stdout_fd))
		fail(EXIT_FAILURE, NULL, 0); /* it has said why */
	bus_error__watch();
	interrupt__hold();
	status = open_input(resolver, &error);
	if (status || on_exit(finish, NULL))
		fail(EXIT_FAILURE, &error, status ?: -ENOMEM);
	if (run.input.is_tapped)
		request__announce(&run.options);
	/* The status of a pipe is for perf-flame to show. */
	if (!run.options.quiet && !(run.options.profile_only && run.input.is_tapped))
		progress__start();
}

static void report_progress(void)
{
	u64 total = sideband__total_samples(&run.input.sideband);

	keeper__check(&run.keeper);
	if (total >= run.nr_seen)
		progress__show("reading samples: %" PRIu64 "%%", run.nr_seen * 100 / total);
	else
		progress__show("reading samples: %" PRIu64, run.nr_seen);
}

static void see_first_sample(void)
{
	struct error error = {};
	int err = run.input.is_tapped ? start_engine(&error) : 0;

	run.has_begun = true;
	if (err)
		fail(EXIT_FAILURE, &error, err);
	if (!run.input.is_tapped)
		interrupt__watch();
}

int run__fold(const struct sample *sample)
{
	run.nr_folded++;
	schedule__count(&run.results.schedule, sample);
	return run.error = engine__fold(&run.engine, sample);
}

int run__observe(const struct sample *sample)
{
	if (unlikely(!run.has_begun))
		see_first_sample();
	if (unlikely(run.results.is_scheduled) &&
	    (run.error = results__advance(&run.results, sample)))
		return run.error;
	if (unlikely(is_tick(sample->misc)))
		return (run.error = engine__advance(&run.engine, sample->time)) ?: 1;
	if (unlikely(++run.nr_seen % PROGRESS_STEP == 0))
		report_progress();
	run.error = engine__observe(&run.engine, sample);
	/*
	 * Before its filters perf looks up the sample's symbol, which costs as much as all that
	 * we do. With no filter given it would drop only guests' samples.
	 */
	if (unlikely(run.error) || run.perf_args.may_filter || !is_host_mode(sample->cpumode))
		return run.error;
	return run__fold(sample) ?: 1;
}
