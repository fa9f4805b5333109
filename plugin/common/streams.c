// SPDX-License-Identifier: GPL-2.0-only
#include "common/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void streams__reserve(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
	}
}

int streams__take_stdout(void)
{
	streams__reserve();

	int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);

	if (fd < 0)
		return -errno;
	/* If perf was started without one, this may be the recording that it reads. */
	if ((fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
		return fd;
	return dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? -errno : fd;
}
