// SPDX-License-Identifier: GPL-2.0-only
/* perf.data, which only perf can read. It cannot read one that is in gzip or zstd. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "input/readers.h"

bool input__is_recording(const char *start, size_t size)
{
	return size >= INPUT_MAGIC_SIZE &&
	       (!memcmp(start, "PERFILE2", 8) || !memcmp(start, "2ELIFREP", 8) ||
		!memcmp(start, "PERFFILE", 8));
}

bool recording__matches(const struct lines *lines)
{
	return input__is_recording(lines->buffer.at, lines->buffer.nr);
}

static int inflate_to(struct lines *lines, int fd)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = fd };
	ssize_t size = 1;

	span__copy(lines__waiting(lines), &out);
	for (char *room; size > 0 && (room = outbuf__reserve(&out, STREAM_BLOCK));) {
		size = stream__read(&lines->stream, room);
		out.length += size > 0 ? size : 0;
	}
	if (size < 0)
		return (int)size;
	if (outbuf__flush(&out))
		return lines__fail(lines, out.error, "cannot be inflated into $TMPDIR: %s",
				   strerror(-out.error));
	return lines__check_end(lines);
}

int recording__hand_on(struct lines *lines, struct profile *profile UNUSED)
{
	char path[PATH_MAX];

	if (!lines->input->recording_fd)
		return lines__fail(
			lines, -EINVAL,
			"is a recording: draw it first, or use perf flame, which reads it");
	snprintf(path, sizeof(path), "%s/flame-XXXXXX", getenv("TMPDIR") ?: "/tmp");

	int fd = mkostemp(path, O_CLOEXEC);

	if (fd < 0)
		return lines__fail(lines, -errno, "cannot be inflated into $TMPDIR: %s",
				   strerror(errno));
	unlink(path);

	int err = inflate_to(lines, fd);

	if (err)
		close(fd);
	else
		*lines->input->recording_fd = fd;
	return err ?: -EMEDIUMTYPE;
}
