// SPDX-License-Identifier: GPL-2.0-only
/*
 * For LD_PRELOAD. A write to a file in the folder "out" creates the file "writing", and waits until
 * that is removed, or for 20 s. With -DNO_TMPFILE, open() refuses O_TMPFILE, as NFS does.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int fd, const void *buf, size_t n)
{
	char link[32], path[PATH_MAX] = "";
	static int waited;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (readlink(link, path, sizeof(path) - 1) > 0 && strstr(path, "/out/") && !waited) {
		close(creat("writing", 0600));
		while (waited++ < 2000 && !access("writing", F_OK))
			usleep(10000);
	}
	return syscall(SYS_write, fd, buf, n);
}

#ifdef NO_TMPFILE
int open64(const char *path, int flags, ...)
{
	va_list args;

	if ((flags & O_TMPFILE) == O_TMPFILE) {
		errno = EOPNOTSUPP;
		return -1;
	}
	va_start(args, flags);

	int fd = openat(AT_FDCWD, path, flags, flags & O_CREAT ? va_arg(args, int) : 0);

	va_end(args);
	return fd;
}
#endif
