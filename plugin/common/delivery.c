// SPDX-License-Identifier: GPL-2.0-only
#include "common/delivery.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/destination.h"
#include "common/message.h"
#include "common/progress.h"
#include "embed/embed.h"
#include "input/input.h"
#include "output/notice.h"

struct delivery {
	struct options *options;
	const struct output_format *format;
	struct destination destination;
	bool spared_terminal;
	struct profile baseline;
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

static int prepare(struct delivery *delivery, int stdout_fd, struct error *error)
{
	struct options *options = delivery->options;
	const char *path = options->output;
	int err = profile__init(&delivery->baseline);

	if (err)
		return err;
	delivery->format = options->format;
	if (!delivery->format && path)
		delivery->format = output_format__by_path(path);
	if (!delivery->format)
		delivery->format = output_formats;
	if (destination__is_stdout(path) && delivery->format->default_file && isatty(stdout_fd)) {
		path = delivery->format->default_file;
		delivery->spared_terminal = true;
	}
	err = destination__init(&delivery->destination, path, stdout_fd, error);
	if (!err && options->diff.baseline && options->user == OPTIONS_PLUGIN)
		err = read_baseline(delivery, error);
	return err;
}

struct delivery *delivery__new(struct options *options, int stdout_fd)
{
	struct delivery *delivery = calloc(1, sizeof(*delivery));
	struct error error = {};
	int err = -ENOMEM;

	if (delivery) {
		delivery->options = options;
		err = prepare(delivery, stdout_fd, &error);
	}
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
	return delivery->destination.path;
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

static int compare(struct delivery *delivery, struct profile *profile, struct error *error)
{
	const struct options *options = delivery->options;
	const struct profile *baseline = &delivery->baseline;
	const char *partial = profile__get(baseline, &baseline->facts, FACT_PARTIAL);

	if (!baseline->totals.nr)
		return error__set(error, -ENODATA, "no samples in %s", options->diff.baseline);

	int err = diff__apply(&options->diff, &options->view, profile, baseline, error);

	if (!err && partial && profile__set(profile, &profile->facts, FACT_PARTIAL, partial) < 0)
		return -ENOMEM;
	return err;
}

/* --event may leave out modifiers, but the viewer is told the exact name. */
static int settle_event(const struct view *view, struct profile *profile, struct error *error)
{
	int id = view__event(view, profile, error);
	int err = id < 0 ? id : view__notice_roots(view, profile, id);

	if (err || !view->event)
		return err;

	const char *name = profile__text(profile, profile->events.at[id].name);

	return profile__set(profile, &profile->settings, "event", name) < 0 ? -ENOMEM : 0;
}

/* With no sample of its event left, the view would move on to another one without a word. */
static int apply_filters(const struct options *options, struct profile *profile,
			 struct error *error)
{
	int event = view__event(&options->view, profile, error);
	int err = event < 0 ? event : filter__apply(&options->filter, profile, error);
	int left = err ?: view__event(&options->view, profile, error);

	if (err || left == -ENOMEM)
		return left;
	if (left == event)
		return 0;
	return error__set(
		error, -ENODATA,
		"the filters left no samples of %s, but some of other events. Choose one with --event",
		profile__text(profile, profile->events.at[event].name));
}

/* Does all that the options ask of the profile itself. */
static int shape(struct delivery *delivery, struct profile *profile, struct error *error)
{
	struct options *options = delivery->options;

	if (!profile->totals.nr) {
		const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);

		return error__set(error, -ENODATA, "no samples to draw%s%s", partial ? ": " : "",
				  partial ?: "");
	}

	int err = options__settle_view(options, profile);

	if (!err && options->diff.baseline)
		err = compare(delivery, profile, error);
	if (!err)
		err = timeline__sort(&profile->timeline) ?: apply_filters(options, profile, error);
	return err ?: settle_event(&options->view, profile, error);
}

static int run_writer(struct delivery *delivery, struct profile *profile, struct error *error)
{
	const struct options *options = delivery->options;
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = delivery->destination.fd };
	struct winsize window = {};

	if (isatty(out.fd)) {
		progress__clear();
		ioctl(out.fd, TIOCGWINSZ, &window);
	}

	struct output_job job = {
		.profile = profile,
		.view = &options->view,
		.picture = &options->picture,
		.mark_kernel = options->mark_kernel,
		.mark_jit = options->mark_jit,
		.columns = window.ws_col,
	};
	int err = options->profile_only ? embed__write(profile, &out) :
					  delivery->format->write(&job, &out, error);

	return err ?: outbuf__flush(&out);
}

static int write_result(struct delivery *delivery, struct profile *profile, bool partial,
			struct error *error)
{
	struct destination *destination = &delivery->destination;
	struct sigaction ignore = { .sa_handler = SIG_IGN }, old_pipe, old_size;

	/* A closed pipe and a limit on file size are errors to report, not ways to die. */
	sigaction(SIGPIPE, &ignore, &old_pipe);
	sigaction(SIGXFSZ, &ignore, &old_size);

	int err = destination__open(destination, partial);

	if (!err)
		err = destination__close(destination, run_writer(delivery, profile, error));
	sigaction(SIGPIPE, &old_pipe, NULL);
	sigaction(SIGXFSZ, &old_size, NULL);
	if (err && !error->message[0])
		error__set(error, err, "cannot write %s: %s", destination->path ?: "the output",
			   strerror(-err));
	return err;
}

static void print_summary(const struct delivery *delivery, const struct profile *profile)
{
	const struct destination *destination = &delivery->destination;
	const struct options *options = delivery->options;
	struct error unused;

	if (options->quiet || (!delivery->spared_terminal && !isatty(STDERR_FILENO)) ||
	    (!destination->path && isatty(destination->fd)))
		return;

	int event = view__event(&options->view, profile, &unused);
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
		delivery->spared_terminal ? ", as standard output is a terminal" : "");
}

/* perf-flame does the rest, and the talking, once it has all its inputs. */
static int hand_over(struct delivery *delivery, struct profile *profile, struct error *error)
{
	const char *event = delivery->options->view.event;

	if (event && profile__set(profile, &profile->settings, "event", event) < 0)
		return -ENOMEM;
	return timeline__sort(&profile->timeline) ?: write_result(delivery, profile, false, error);
}

static int deliver(struct delivery *delivery, struct profile *profile, struct error *error)
{
	progress__show("writing");

	int err = shape(delivery, profile, error);

	if (!err)
		err = write_result(delivery, profile,
				   profile__get(profile, &profile->facts, FACT_PARTIAL), error);
	/* Without samples, a notice may tell why. */
	if (!err || !profile->totals.nr)
		print_notices(delivery, profile);
	return err;
}

int delivery__write(struct delivery *delivery, struct profile *profile)
{
	const struct destination *destination = &delivery->destination;
	bool profile_only = delivery->options->profile_only;
	struct error error = {};
	int err = profile_only ? hand_over(delivery, profile, &error) :
				 deliver(delivery, profile, &error);
	const char *partial = profile__get(profile, &profile->facts, FACT_PARTIAL);

	progress__clear();
	if (err)
		message("%s", error__message(&error, err));
	else if (profile_only)
		return EXIT_SUCCESS;
	else if (partial && destination->is_file)
		message("the result is partial, so it went to %s: %s", destination->target,
			partial);
	else if (partial)
		message("the result is partial: %s", partial);
	else
		print_summary(delivery, profile);
	return err || partial ? EXIT_FAILURE : EXIT_SUCCESS;
}

void delivery__free(struct delivery *delivery)
{
	if (delivery)
		profile__exit(&delivery->baseline);
	free(delivery);
}
