// SPDX-License-Identifier: GPL-2.0-only
#include "common/delivery.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/destination.h"
#include "common/message.h"
#include "common/progress.h"
#include "common/shape.h"
#include "embed/embed.h"
#include "input/input.h"
#include "output/notice.h"

struct delivery {
	const struct options *options;
	const struct output_format *format;
	const char *path; /* NULL for standard output */
	bool replaces_terminal; /* standard output was asked for, but the format is not for eyes */
	int stdout_fd;
	struct profile baseline;
};

/* One call of delivery__write(). */
struct result {
	const struct delivery *delivery;
	struct profile *profile;
	struct opening_view opening;
	struct destination destination;
};

static int read_baseline(struct delivery *delivery, struct error *error)
{
	const char *path = delivery->options->diff.baseline;
	struct input input = { .name = path, .fd = open(path, O_RDONLY | O_CLOEXEC) };

	if (input.fd < 0)
		return error__set(error, -errno, "cannot read %s: %s", path, strerror(errno));

	int err = input__read(&input, &delivery->baseline, error);

	close(input.fd);
	return err;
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

	if (!err && options->diff.baseline && options->user == OPTIONS_PLUGIN)
		err = read_baseline(delivery, error);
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
	array__for_each(ignored, &options->ignored) {
		if (!options->quiet)
			message("--%s is ignored: %s", ignored->name, ignored->reason);
	}
	return delivery;
}

struct profile *delivery__baseline(struct delivery *delivery)
{
	return &delivery->baseline;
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

static int run_writer(const struct result *result, struct error *error)
{
	const struct delivery *delivery = result->delivery;
	const struct options *options = delivery->options;
	struct profile *profile = result->profile;
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = result->destination.fd };
	struct winsize window = {};

	if (isatty(out.fd)) {
		progress__clear();
		ioctl(out.fd, TIOCGWINSZ, &window);
	}

	struct output_job job = {
		.profile = profile,
		.view = &result->opening.view,
		.picture = &result->opening.picture,
		.mark_kernel = options->mark_kernel,
		.mark_jit = options->mark_jit,
		.columns = window.ws_col,
	};
	int err = options->profile_only ? embed__write(profile, &out) :
					  delivery->format->write(&job, &out, error);

	return err ?: outbuf__flush(&out);
}

static int write_result(struct result *result, bool partial, struct error *error)
{
	struct destination *destination = &result->destination;
	struct sigaction ignore = { .sa_handler = SIG_IGN }, old_pipe, old_size;

	/* A closed pipe and a limit on file size are errors to report, not ways to die. */
	sigaction(SIGPIPE, &ignore, &old_pipe);
	sigaction(SIGXFSZ, &ignore, &old_size);

	int err = destination__open(destination, partial);

	if (!err)
		err = destination__close(destination, run_writer(result, error));
	sigaction(SIGPIPE, &old_pipe, NULL);
	sigaction(SIGXFSZ, &old_size, NULL);
	if (err && !error->message[0])
		error__set(error, err, "cannot write %s: %s", destination->path ?: "the output",
			   strerror(-err));
	return err;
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

	/* perf-flame does the rest, and the talking, once it has all its inputs. */
	if (delivery->options->profile_only)
		return timeline__sort(&profile->timeline) ?: write_result(result, false, error);
	progress__show("writing");

	int err = shape(profile, delivery->options, &delivery->baseline, &result->opening, error);

	if (!err)
		err = write_result(result, profile__get(profile, &profile->facts, FACT_PARTIAL),
				   error);
	/* Without samples, a notice may tell why. */
	if (!err || !profile->totals.nr)
		print_notices(delivery, profile);
	return err;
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
	return err || partial ? EXIT_FAILURE : EXIT_SUCCESS;
}

void delivery__free(struct delivery *delivery)
{
	if (delivery)
		profile__exit(&delivery->baseline);
	free(delivery);
}
