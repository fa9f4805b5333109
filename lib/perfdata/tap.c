// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/tap.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "perfdata/sample_record.h"

#define PIPE_SIZE (1 << 20) /* the most that an ordinary user may ask for */
#define BATCH_SIZE (256 << 10)

int tap__init(struct tap *tap, int fd)
{
	int ends[2];

	*tap = (struct tap){ fcntl(fd, F_DUPFD_CLOEXEC, 3), -1, eventfd(0, EFD_CLOEXEC),
			     .pending.fd = OUTBUF_MEMORY };
	if (tap->source < 0 || tap->cancel < 0 || pipe2(ends, O_CLOEXEC))
		return -errno;
	tap->sink = ends[1];
	/* Larger pipes mean fewer wake-ups. It works without. */
	fcntl(tap->source, F_SETPIPE_SZ, PIPE_SIZE);
	fcntl(tap->sink, F_SETPIPE_SZ, PIPE_SIZE);

	int err = fcntl(tap->sink, F_SETFL, O_NONBLOCK) || dup2(ends[0], fd) < 0 ? -errno : 0;

	close(ends[0]);
	return err;
}

void tap__exit(struct tap *tap)
{
	close(tap->source);
	close(tap->sink);
	close(tap->cancel);
	outbuf__exit(&tap->pending);
}

static int wait_for(const struct tap *tap, int fd, short event)
{
	struct pollfd fds[] = { { tap->cancel, POLLIN, 0 }, { fd, event, 0 } };

	if (TEMP_FAILURE_RETRY(poll(fds, ARRAY_SIZE(fds), -1)) < 0)
		return -errno;
	return fds[0].revents ? -ECANCELED : 0;
}

static int flush(struct tap *tap)
{
	struct outbuf *pending = &tap->pending;
	int err = pending->error;

	for (size_t done = 0; !err && done < pending->length;) {
		ssize_t size = write(tap->sink, pending->data + done, pending->length - done);

		if (size >= 0)
			done += size;
		else
			err = errno == EAGAIN ? wait_for(tap, tap->sink, POLLOUT) : -errno;
	}
	pending->length = 0;
	return err;
}

int tap__pass_on(struct tap *tap, const struct header *header, const struct record *record)
{
	record__write_trimmed(record, header, &tap->pending);
	return tap->pending.length >= BATCH_SIZE ? flush(tap) : 0;
}

int tap__wait(struct tap *tap)
{
	return flush(tap) ?: wait_for(tap, tap->source, POLLIN);
}

int tap__finish(struct tap *tap)
{
	int err = flush(tap);

	close(tap->sink);
	tap->sink = -1;
	return err;
}

void tap__cancel(struct tap *tap)
{
	eventfd_write(tap->cancel, 1);
}
