// SPDX-License-Identifier: GPL-2.0-only
#include "common/delivery.h"

#include <fcntl.h>
#include <inttypes.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/annotation.h"
#include "common/destination.h"
#include "common/message.h"
#include "common/program.h"
#include "common/progress.h"
#include "common/shape.h"
#include "common/writing.h"
#include "embed/embed.h"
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
};

/* One call of delivery__write(). */
struct result {
	const struct delivery *delivery;
	struct profile *profile;
	struct opening_view opening;
	struct destination destination;
};

/* Refuses an input at @path, or "-", that the result would destroy. */
static int check_input(const struct delivery *delivery, const char *path, struct error *error)
{
	struct stat input, output;

	if (!delivery->path || stat(delivery->path, &output) || !S_ISREG(output.st_mode) ||
	    (strcmp(path, "-") != 0 ? stat(path, &input) : fstat(STDIN_FILENO, &input)) ||
	    input.st_dev != output.st_dev || input.st_ino != output.st_ino)
		return 0;
	/* As in adding a run to sum.svg, the result holds its input and can be read again. */
	if (output_format__by_path(delivery->path) == delivery->format &&
	    !delivery->options->picture.is_static)
		return 0;
	return error__set(error, -EEXIST, "will not replace the input %s: give -o another name",
			  delivery->path);
}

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
	return err   ?:
		       diff__add_baseline(&options->diff, &delivery->baseline, run,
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

static int delivery__init(struct delivery *delivery, const struct options *options, int stdout_fd,
			  struct error *error)
{
	const struct output_format *format = options->format;
	const char *path = destination__is_stdout(options->output) ? NULL : options->output;
	struct destination trial;

	if (!format)
		format = (path ? output_format__by_path(path) : NULL) ?: output_formats;
	*delivery = (struct delivery){ options, format, path, .stdout_fd = stdout_fd };
	if (!path && format->default_file && isatty(stdout_fd)) {
		delivery->path = format->default_file;
		delivery->replaces_terminal = true;
	}

	int err = profile__init(&delivery->baseline) ?:
			  destination__init(&trial, delivery->path, stdout_fd, error);

	array__for_each(input, &options->command.inputs)
		err = err ?: check_input(delivery, *input, error);
	array__for_each(baseline, &options->diff.baselines) {
		err = err ?: check_input(delivery, *baseline, error);
		if (!err && options->user == OPTIONS_PLUGIN)
			err = read_baseline(delivery, *baseline, error);
	}
	return err;
}

/* Whether people would expect another format than SVG in a file called @path. */
static bool is_misleading(const char *path)
{
	static const char *const endings[] = { ".png", ".jpg",	".pdf", ".html",
					       ".htm", ".json", ".txt", ".csv" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		if (!strcasecmp(strrchr(path, '.') ?: "", endings[i]))
			return true;
	}
	return false;
}

static void warn_of_options(const struct delivery *delivery)
{
	const struct options *options = delivery->options;
	pattern_list unused = {};

	array__for_each(ignored, &options->ignored)
		message("--%s is ignored: %s", ignored->name, ignored->reason);
	if (!options__list_unused(options, delivery->format, &unused)) {
		array__for_each(name, &unused)
			message("--%s has no effect on --format %s", *name, delivery->format->name);
	}
	array__exit(&unused);
	if (!options->format && delivery->format == output_formats && delivery->path &&
	    is_misleading(delivery->path))
		message("%s will hold SVG, whatever its name. For something else, add --format",
			delivery->path);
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
	if (!options->quiet && !options->profile_only)
		warn_of_options(delivery);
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

static void print_notices(const struct delivery *delivery, const struct profile *profile)
{
	if (delivery->options->quiet)
		return;
	array__for_each(notice, &profile->notices) {
		struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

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

	return writing__run(format, job, &result->destination,
			    profile__get(profile, &profile->facts, FACT_PARTIAL), is_paged, error);
}

static int write_bare(const struct output_job *job, struct outbuf *out, struct error *error UNUSED)
{
	struct outbuf packed CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	int err = embed__pack(job->profile, &packed);

	packed.fd = out->fd;
	return err ?: outbuf__flush(&packed);
}

/* perf-flame does the rest, and the talking, once it has all its inputs. */
static int hand_over(struct result *result, struct error *error)
{
	static const struct output_format bare = { .write = write_bare };

	return timeline__sort(&result->profile->timeline) ?:
		       writing__run(&bare, (struct output_job){ .profile = result->profile },
				    &result->destination, false, false, error);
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
	const struct delivery *delivery = result->delivery;
	struct profile *profile = result->profile;

	if (delivery->options->profile_only)
		return hand_over(result, error);
	progress__show("writing");

	int err = shape(profile, delivery->options, delivery->format, &delivery->baseline,
			&result->opening, error);

	err = err   ?:
		      annotation__prepare(profile, delivery->options, delivery->format,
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
	int err = percent < 0 ? 0 :
				verdict__put_growth(result->profile, &result->opening.view, percent,
						    &lines, &error);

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

int delivery__write(const struct delivery *delivery, struct profile *profile, const char *path)
{
	struct result result CLEANUP(result__exit) = { .delivery = delivery, .profile = profile };
	struct destination *destination = &result.destination;
	struct error error = {};
	int err = destination__init(destination, path, delivery->stdout_fd, &error) ?:
			  deliver(&result, &error);
	const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);

	progress__clear();
	if (err)
		message("%s", error__message(&error, err));
	else if (delivery->options->profile_only)
		return EXIT_SUCCESS;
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
	if (delivery)
		profile__exit(&delivery->baseline);
	free(delivery);
}
