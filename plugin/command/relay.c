// SPDX-License-Identifier: GPL-2.0-only
#include "command/relay.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/outbuf.h"
#include "base/worker.h"

#define BLOCK 65000

struct relay {
	int from;
	struct outbuf to;
};

static int copy(struct relay *relay)
{
	for (char *room; (room = outbuf__reserve(&relay->to, BLOCK));) {
		ssize_t size = read(relay->from, room, BLOCK);

		if (size < 0)
			return -errno;
		relay->to.length += size;
		if (outbuf__flush(&relay->to) || !size)
			break;
	}
	return relay->to.error;
}

static void relay__free(struct relay *relay)
{
	close(relay->from);
	close(relay->to.fd);
	outbuf__exit(&relay->to);
	free(relay);
}

/* If perf has gone, it has said why. */
static void *pump(void *relay)
{
	copy(relay);
	relay__free(relay);
	return NULL;
}

int relay__pipe(const char *start, size_t size, int fd)
{
	struct relay *relay = malloc(sizeof(*relay));
	pthread_t thread;
	int ends[2];

	if (!relay || pipe2(ends, O_CLOEXEC)) {
		free(relay);
		return -errno;
	}
	*relay = (struct relay){ fcntl(fd, F_DUPFD_CLOEXEC, 3), { .fd = ends[1] } };
	outbuf__write(&relay->to, start, size);

	/* The stream goes on after Ctrl-C, until its writer has finished. */
	int err = relay->from < 0 ? -EMFILE : worker__start(&thread, pump, relay);

	if (err) {
		relay__free(relay);
		close(ends[0]);
		return err;
	}
	pthread_detach(thread);
	return ends[0];
}

int relay__file(const char *start, size_t size, int fd)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/flame-XXXXXX", getenv("TMPDIR") ?: "/tmp");

	struct relay relay = { fd, { .fd = mkostemp(path, O_CLOEXEC) } };

	if (relay.to.fd < 0)
		return -errno;
	unlink(path);
	outbuf__write(&relay.to, start, size);

	int err = copy(&relay);

	outbuf__exit(&relay.to);
	if (err)
		close(relay.to.fd);
	return err ?: relay.to.fd;
}
