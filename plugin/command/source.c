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
#include "command/perf.h"
#include "command/recorder.h"
#include "command/relay.h"
#include "command/selection.h"
#include "common/message.h"
#include "common/progress.h"
#include "embed/embed.h"
#include "input/input.h"

#define SOCKET_PATIENCE_MS 1000
#define READ_SIZE 65536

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

void source__close(struct source *source)
{
	if (source->fd >= 0)
		close(source->fd);
	source->fd = -1;
}

/* After its magic, the header has its own size, in either byte order. */
static bool has_pipe_format(const struct source *source)
{
	u64 size;

	memcpy(&size, source->start + INPUT_MAGIC_SIZE, sizeof(size));
	return size == sizeof(source->start) || __builtin_bswap64(size) == sizeof(source->start);
}

static int start_perf(struct source *source, struct child *child, int profile_fd)
{
	const char *path = source->path;
	struct stat status = {};
	int fd = source->inflated_fd;

	source->inflated_fd = -1;
	if (fd >= 0) {
		path = "/dev/stdin";
	} else if (source->fd >= 0 && !fstat(source->fd, &status) && !S_ISDIR(status.st_mode) &&
		   !S_ISREG(status.st_mode)) {
		bool live = has_pipe_format(source);

		path = live ? "-" : "/dev/stdin";
		fd = live ? relay__pipe(source->start, source->start_size, source->fd) :
			    relay__file(source->start, source->start_size, source->fd);
		if (fd < 0) {
			message("cannot pass %s on to perf: %s", source->name, strerror(-fd));
			return EXIT_FAILURE;
		}
	} else if (!strcmp(path, "-")) {
		path = "/dev/stdin";
	}

	int result =
		perf__start_script(child, source->options, source->selection, path, fd, profile_fd);

	if (fd >= 0)
		close(fd);
	return result;
}

static int wait_for_perf(struct child *child)
{
	int status = child__wait(child), signal = status - STATUS_SIGNAL;

	/* Other failures have spoken for themselves. Higher statuses are perf's -errno. */
	if (signal > 0 && signal < 32)
		message("perf script was ended by a signal: %s", strsignal(signal));
	return status;
}

/* Reads what flame.so hands over. That is nothing if it or perf has failed. */
static int receive(int fd, struct profile *profile, struct error *error)
{
	struct outbuf packed CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	for (ssize_t size = 1; size; packed.length += size) {
		char *room = outbuf__reserve(&packed, READ_SIZE);

		if (!room)
			return -ENOMEM;
		size = TEMP_FAILURE_RETRY(read(fd, room, READ_SIZE));
		if (size < 0)
			return -errno;
	}
	return packed.length ? embed__unpack((u8 *)packed.data, packed.length, profile, error) : 0;
}

static int read_recording(struct source *source, struct profile *profile)
{
	struct child child CLEANUP(child__exit) = {};
	struct error error = {};
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		return refuse(source, errno);

	int status = start_perf(source, &child, ends[1]);

	close(ends[1]);

	int err = status ? 0 : receive(ends[0], profile, &error);

	close(ends[0]);
	if (status)
		return status;
	status = source->perf_status = wait_for_perf(&child);
	if (!err && (!status || profile__get(profile, &profile->facts, FACT_PARTIAL)))
		return 0;
	if (err)
		message("%s", error__message(&error, err));
	else if (status != EXIT_FAILURE) /* that is flame.so's, which has given the cause */
		message("perf could not read %s", source->name);
	return status ?: EXIT_FAILURE;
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
		return read_recording(source, profile);
	if (err)
		message("%s", error__message(&error, err));
	return err ? EXIT_FAILURE : 0;
}
