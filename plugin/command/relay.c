// SPDX-License-Identifier: GPL-2.0-only
#include "command/relay.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/outbuf.h"
#include "base/worker.h"
#include "command/interruption.h"
#include "perfdata/to_pipe.h"

#define BLOCK 65000

struct relay {
	int from; /* or -1, for the records of ->session */
	struct session session;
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
	session__exit(&relay->session);
	close(relay->to.fd);
	outbuf__exit(&relay->to);
	free(relay);
}

/* If perf has gone, it has said why. */
static void *feed(void *argument)
{
	struct relay *relay = argument;

	/* A stream goes on after Ctrl-C, until its writer has finished. */
	if (relay->from >= 0)
		copy(relay);
	else
		session__write_pipe(&relay->session, &relay->to, interruption__happened);
	relay__free(relay);
	return NULL;
}

/* It takes @relay. */
static int start_feeding(struct relay *relay)
{
	int ends[2] = { -1, -1 };
	int err = pipe2(ends, O_CLOEXEC) ? -errno : 0;
	pthread_t thread;

	relay->to.fd = ends[1];
	err = err ?: worker__start(&thread, feed, relay);
	if (err) {
		relay__free(relay);
		close(ends[0]);
		return err;
	}
	pthread_detach(thread);
	return ends[0];
}

int relay__pipe(const char *start, size_t size, int fd)
{
	struct relay *relay = malloc(sizeof(*relay));

	if (!relay)
		return -ENOMEM;
	*relay = (struct relay){ fcntl(fd, F_DUPFD_CLOEXEC, 3), .to.fd = OUTBUF_MEMORY };
	outbuf__write(&relay->to, start, size);
	if (relay->from >= 0)
		return start_feeding(relay);
	relay__free(relay);
	return -EMFILE;
}

int relay__inflate(int fd)
{
	struct relay *relay = malloc(sizeof(*relay));

	if (!relay)
		return -ENOMEM;
	*relay = (struct relay){ -1, .to.fd = OUTBUF_MEMORY };

	int copy = session__is_recording(fd) ? fcntl(fd, F_DUPFD_CLOEXEC, 3) : -1;
	int err = copy < 0 ? -ENOENT : session__init_file(&relay->session, copy);

	if (!err && relay->session.header.features[FEATURE_COMPRESSED].at &&
	    session__fits_pipe(&relay->session))
		return start_feeding(relay);
	relay__free(relay);
	return err ?: -ENOENT;
}

int relay__file(const char *start, size_t size, int fd)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/flame-XXXXXX", getenv("TMPDIR") ?: "/tmp");

	struct relay relay = { fd, .to.fd = mkostemp(path, O_CLOEXEC) };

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
