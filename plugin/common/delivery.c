// SPDX-License-Identifier: GPL-2.0-only
#include "common/delivery.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/annotation.h"
#include "common/clock.h"
#include "common/destination.h"
#include "common/message.h"
#include "common/program.h"
#include "common/progress.h"
#include "common/shape.h"
#include "common/slips.h"
#include "common/writing.h"
#include "input/input.h"
#include "output/notice.h"
#include "output/text/verdict.h"

struct delivery {
	const struct options *options;
	const struct output_format *format;
	const char *path; /* NULL for standard output */
	bool replaces_terminal; /* standard output was asked for, but the format is not for eyes */
	int stdout_fd;
	struct profile baseline; /* all of them together */
	u32 nr_baselines;
	char dated_path[PATH_MAX];
	struct string_pool told; /* the remedies of the notices of earlier results */
	bool was_empty;
	int fifo_fd; /* held open, so that its reader sees no end between results; or -1 */
};

/* One call of delivery__write(). */
struct result {
	struct delivery *delivery;
	struct profile *profile;
	struct opening_view opening;
	struct destination destination;
};

int delivery__add_baseline(struct delivery *delivery, struct profile *run, struct error *error)
{
	const struct options *options = delivery->options;
	const char *name = options->diff.baselines.at[delivery->nr_baselines];
	int err = 0;

	if (!run->totals.nr)
		return error__set(error, -ENODATA, "no samples in %s", name);
	if (options->range.text)
		err = timeline__sort(&run->timeline) ?:
			      range__apply(&options->range, run, name, error);
	if (err)
		return err;
	return diff__add_baseline(&options->diff, &delivery->baseline, run,
				  delivery->nr_baselines++);
}

static int read_baseline(struct delivery *delivery, const char *path, struct error *error)
{
	struct input input = { .name = path, .fd = open(path, O_RDONLY | O_CLOEXEC) };
	struct profile run CLEANUP(profile__exit) = {};

	if (input.fd < 0)
		return error__set(error, -errno, "cannot read %s: %s", path, strerror(errno));

	int err = profile__init(&run);

	run.timeline.budget = delivery->options->range.text ? delivery->options->timeline : 0;
	err = err ?: input__read(&input, &run, error);
	close(input.fd);
	return err ?: delivery__add_baseline(delivery, &run, error);
}

/* A @date of 0 is now. */
static void set_date(struct delivery *delivery, u64 date)
{
	const struct options *options = delivery->options;
	time_t time = (time_t)((date ?: clock__now(CLOCK_REALTIME)) / SECOND);

	if (options__are_periodic(options) && !destination__is_stdout(options->output) &&
	    strftime(delivery->dated_path, PATH_MAX, options->output,
		     localtime_r(&time, &(struct tm){})))
		delivery->path = delivery->dated_path;
}

static int delivery__init(struct delivery *delivery, const struct options *options, int stdout_fd,
			  struct error *error)
{
	const struct output_format *format = options->format;
	const char *path = destination__is_stdout(options->output) ? NULL : options->output;
	struct destination trial;

	if (!format)
		format = (path ? output_format__by_path(path) : NULL) ?: output_formats;
	*delivery =
		(struct delivery){ options, format, path, .stdout_fd = stdout_fd, .fifo_fd = -1 };
	if (!path && format->default_file && isatty(stdout_fd)) {
		delivery->path = format->default_file;
		delivery->replaces_terminal = true;
	} else if (!options->output && options__are_periodic(options)) {
		delivery->path =
			format->default_file; /* several such files in a row are of no use */
	}
	set_date(delivery, 0);

	int err = profile__init(&delivery->baseline) ?:
			  destination__init(&trial, delivery->path, stdout_fd, error);

	err = err ?: slips__check_inputs(options, format, delivery->path, error);
	array__for_each(baseline, &options->diff.baselines) {
		if (!err && options->user == OPTIONS_PLUGIN)
			err = read_baseline(delivery, *baseline, error);
	}
	return err;
}

struct delivery *delivery__new(const struct options *options, int stdout_fd)
{
	struct delivery *delivery = malloc(sizeof(*delivery));
	struct error error = {};
	int err = delivery ? delivery__init(delivery, options, stdout_fd, &error) : -ENOMEM;

	if (err) {
		message("%s", error__message(&error, err));
		delivery__free(delivery);
		return NULL;
	}
	if (!options->quiet)
		slips__warn(options, delivery->format, delivery->path);
	return delivery;
}

bool delivery__needs_terminal(const struct options *options)
{
	const struct output_format *format = options->format ?: output_formats;

	return format->default_file || format->flags & (FORMAT_PAGED | FORMAT_RAW_NAMES);
}

const char *delivery__path(const struct delivery *delivery)
{
	return delivery->path;
}

/* What holds of every result is said once. Losses are news each time. */
static void print_notices(struct delivery *delivery, const struct profile *profile)
{
	int nr_told = (int)delivery->told.nr;

	if (delivery->options->quiet)
		return;
	array__for_each(notice, &profile->notices) {
		struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
		int id = string_pool__add(&delivery->told, profile__text(profile, notice->remedy));

		if (id >= 0 && id < nr_told &&
		    strcmp(profile__text(profile, notice->kind), "lost") != 0)
			continue;
		notice__put(notice, profile, &text);
		message("%s", outbuf__string(&text) ?: profile__text(profile, notice->cause));
	}
}

static int write_result(struct result *result, struct error *error)
{
	const struct options *options = result->delivery->options;
	const struct output_format *format = result->delivery->format;
	struct profile *profile = result->profile;
	struct output_job job = {
		.profile = profile,
		.view = &result->opening.view,
		.picture = &result->opening.picture,
		.functions = &options->annotation.functions,
		.mark_kernel = options->mark_kernel,
		.mark_jit = options->mark_jit,
	};
	/* In flame.so this stands in for perf's pager, which was bypassed. */
	bool is_paged = format->flags & FORMAT_PAGED ||
			(options->user == OPTIONS_PLUGIN && format->flags & FORMAT_RAW_NAMES);

	/* A pager would hold up all the later results. */
	is_paged &= !options__are_periodic(options);
	return writing__run(format, job, &result->destination,
			    profile__get(profile, &profile->facts, FACT_PARTIAL), is_paged, error);
}

static void print_summary(const struct result *result)
{
	const struct destination *destination = &result->destination;
	const struct delivery *delivery = result->delivery;
	const struct profile *profile = result->profile;
	struct error unused;

	if (delivery->options->quiet || (!delivery->replaces_terminal && !isatty(STDERR_FILENO)) ||
	    (!destination->path && isatty(destination->fd)))
		return;

	int event = view__event(&result->opening.view, profile, &unused);
	u64 count = 0;

	if (event < 0)
		return;
	array__for_each(total, &profile->totals) {
		if (total->event == (event_id)event)
			count = saturating_add(count, total->count);
	}

	const char *name = profile__text(profile, profile->events.at[event].name);

	message("wrote %" PRIu64 " sample%s%s%s to %s%s", count, count == 1 ? "" : "s",
		*name ? " of " : "", name, destination->path ?: "standard output",
		delivery->replaces_terminal ? ", as standard output is a terminal" : "");
}

static int deliver(struct result *result, struct error *error)
{
	struct delivery *delivery = result->delivery;
	struct profile *profile = result->profile;

	if (!options__are_periodic(delivery->options))
		progress__show("writing");

	int err = shape(profile, delivery->options, delivery->format, &delivery->baseline,
			&result->opening, error);

	if (!err)
		err = annotation__prepare(profile, delivery->options, delivery->format,
					  &result->opening.view, error);
	err = err ?: write_result(result, error);
	if (!err && delivery->format->flags & FORMAT_PICTURE && !delivery->options->quiet)
		annotation__report(profile);
	/* Without samples, a notice may tell why. */
	if (!err || !profile->totals.nr)
		print_notices(delivery, profile);
	return err;
}

/* For --fail-above. Returns the exit status. */
static int judge(const struct result *result)
{
	double percent = result->delivery->options->fail_above;
	struct outbuf lines CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct error error = {};

	if (percent < 0)
		return EXIT_SUCCESS;

	int err = verdict__put_growth(result->profile, &result->opening.view, percent, &lines,
				      &error);

	if (!err && !lines.length)
		return EXIT_SUCCESS;
	if (err || !outbuf__string(&lines)) {
		message("%s", error__message(&error, err ?: -ENOMEM));
		return EXIT_FAILURE;
	}
	for (char *rest = lines.data; *rest;)
		message("%s", strsep(&rest, "\n"));
	return STATUS_GREW;
}

static void result__exit(struct result *result)
{
	opening_view__exit(&result->opening);
}

static void hold_fifo(struct delivery *delivery)
{
	struct stat status;

	if (delivery->fifo_fd < 0 && options__are_periodic(delivery->options) && delivery->path &&
	    !stat(delivery->path, &status) && S_ISFIFO(status.st_mode))
		delivery->fifo_fd = open(delivery->path, O_WRONLY | O_CLOEXEC);
}

int delivery__write(struct delivery *delivery, struct profile *profile, u64 date, bool may_be_empty)
{
	struct result result CLEANUP(result__exit) = { .delivery = delivery, .profile = profile };
	struct destination *destination = &result.destination;
	struct error error = {};

	set_date(delivery, date);
	hold_fifo(delivery);

	int err = destination__init(destination, delivery->path, delivery->stdout_fd, &error) ?:
			  deliver(&result, &error);
	const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);
	bool is_empty = err == -ENODATA && may_be_empty && !partial;

	progress__clear();
	if (is_empty && !delivery->was_empty && !delivery->options->quiet)
		message("nothing is written while there is nothing to draw");
	delivery->was_empty = is_empty;
	if (is_empty)
		return DELIVERY_EMPTY;
	if (err)
		message("%s", error__message(&error, err));
	else if (partial && destination->is_file)
		message("the result is partial, so it went to %s: %s", destination->target,
			partial);
	else if (partial)
		message("the result is partial: %s", partial);
	else
		print_summary(&result);
	return err || partial ? EXIT_FAILURE : judge(&result);
}

void delivery__free(struct delivery *delivery)
{
	if (!delivery)
		return;
	if (delivery->fifo_fd >= 0)
		close(delivery->fifo_fd);
	profile__exit(&delivery->baseline);
	string_pool__exit(&delivery->told);
	free(delivery);
}
