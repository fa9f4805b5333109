// SPDX-License-Identifier: GPL-2.0-only
#include "command/source.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/interruption.h"
#include "command/live.h"
#include "command/recorder.h"
#include "command/script.h"
#include "command/selection.h"
#include "common/message.h"
#include "common/progress.h"
#include "input/input.h"

#define SOCKET_PATIENCE_MS 1000

const char *source__default(void)
{
	struct pollfd ready = { .fd = STDIN_FILENO, .events = POLLIN };
	struct stat status;
	char byte;

	if (fstat(STDIN_FILENO, &status))
		return DEFAULT_RECORDING;
	/* Some parents give each child a socket, whether or not they have something to send. */
	if (S_ISSOCK(status.st_mode))
		return access(DEFAULT_RECORDING, F_OK) ||
				       (poll(&ready, 1, SOCKET_PATIENCE_MS) > 0 &&
					recv(STDIN_FILENO, &byte, 1, MSG_PEEK) > 0) ?
			       "-" :
			       DEFAULT_RECORDING;
	return S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode) ? "-" : DEFAULT_RECORDING;
}

static int refuse(const struct source *source, int err)
{
	char program[PATH_MAX];
	struct stat status;

	if (err == EACCES && !stat(source->path, &status) && status.st_uid != geteuid()) {
		const struct passwd *owner = getpwuid(status.st_uid);

		message("cannot read %s: it belongs to %s. Add --root, or take it over with sudo chown",
			source->name, owner ? owner->pw_name : "another user");
	} else if (err == ENOENT && !strcmp(source->path, DEFAULT_RECORDING)) {
		message("there is no %s here. Name an input, or record with: perf flame -- PROGRAM",
			source->name);
	} else if (err == ENOENT && child__find(source->path, program)) {
		message("there is no file %s. To record the program, put -- before it",
			source->name);
	} else {
		message("cannot read %s: %s", source->name, strerror(err));
	}
	return EXIT_FAILURE;
}

static int read_start(struct source *source)
{
	while (source->start_size < sizeof(source->start)) {
		ssize_t size = read(source->fd, source->start + source->start_size,
				    sizeof(source->start) - source->start_size);

		/* perf record --threads writes a directory. */
		if (size < 0 && errno == EISDIR) {
			source->is_recording = !faccessat(source->fd, "data", F_OK, 0);
			return source->is_recording ? 0 : refuse(source, EISDIR);
		}
		if (size < 0)
			return refuse(source, errno);
		if (!size)
			break;
		source->start_size += size;
	}
	source->is_recording = input__is_recording(source->start, source->start_size);
	return 0;
}

int source__open(struct source *source, const char *path, const struct options *options,
		 const struct selection *selection)
{
	bool is_stdin = !strcmp(path, "-");

	*source = (struct source){
		.options = options,
		.selection = selection,
		.path = path,
		.inflated_fd = -1,
		.name = is_stdin ? "standard input" : path,
	};
	source->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) :
				open(path, O_RDONLY | O_CLOEXEC);
	if (source->fd >= 0)
		return read_start(source);
	source->is_recording = errno == EACCES && options->command.root;
	return source->is_recording ? 0 : refuse(source, errno);
}

void source__init_live(struct source *source, const struct live *live,
		       const struct options *options, const struct selection *selection)
{
	*source = (struct source){
		.options = options,
		.selection = selection,
		.path = "-",
		.name = "the recording",
		.fd = live->records,
		.inflated_fd = -1,
		.is_recording = true,
		.live = live,
	};
}

void source__close(struct source *source)
{
	if (source->fd >= 0)
		close(source->fd);
	source->fd = -1;
}

static bool go_on(const struct input *input, u64 bytes)
{
	progress__show("%" PRIu64 " MB of %s", bytes / 1000000, input->name);
	return !interruption__happened();
}

/* --off-cpu and --wall choose, in an SVG, the events that flame.so made for them. */
static int open_on(struct profile *profile, const char *event)
{
	pair_list *settings = &profile->settings;
	const char *stored = profile__get(profile, settings, "event");

	if (stored && !strcmp(stored, event))
		return 0;
	if (profile__get(profile, settings, "weight") &&
	    profile__set(profile, settings, "weight", MEASURE_PERIOD) < 0)
		return -ENOMEM;
	return profile__set(profile, settings, "event", event) < 0 ? -ENOMEM : 0;
}

static int read_text(struct source *source, struct profile *profile, struct error *error)
{
	const struct options *options = source->options;
	const char *event = options->view.event;
	struct input input = {
		.name = source->name,
		.fd = source->fd,
		.start = source->start,
		.start_size = source->start_size,
		.keep_order = options->picture.flamechart,
		.label_cpus = options__by_label(options, LABEL_CPU),
		.recording_fd = &source->inflated_fd,
		.go_on = go_on,
	};

	profile->timeline.budget = options->timeline;

	int err = input__read(&input, profile, error);

	if (!err && (source->selection->time || source->selection->cpus))
		return error__set(error, -EINVAL,
				  "--time and --cpu need a recording, which %s is not",
				  source->name);
	if (!err && source->series && options__are_periodic(options))
		return error__set(
			error, -EINVAL,
			"--every and --last need a recording, which %s is not. Did you mean --range?",
			source->name);
	if (!err && !event && (options->off_cpu || options->wall)) {
		event = options->wall ? "wall" : "off-cpu";
		err = open_on(profile, event);
	}
	/* Ctrl-C ends the writer of a pipe too, which looks like the end of the text. */
	if (!err && interruption__happened() &&
	    !profile__get(profile, &profile->facts, FACT_PARTIAL) &&
	    profile__set(profile, &profile->facts, FACT_PARTIAL, "interrupted") < 0)
		return -ENOMEM;
	return err ?: selection__apply(source->selection, source->name, event, profile, error);
}

int source__read(struct source *source, struct profile *profile)
{
	struct error error = {};
	int err = source->is_recording ? 0 : read_text(source, profile, &error);

	if (source->is_recording || source->inflated_fd >= 0)
		return script__read(source, profile);
	if (err)
		message("%s", error__message(&error, err));
	return err ? EXIT_FAILURE : 0;
}
