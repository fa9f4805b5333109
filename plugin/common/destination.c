// SPDX-License-Identifier: GPL-2.0-only
#include "common/destination.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/input.h"

bool destination__is_stdout(const char *path)
{
	/* In flame.so descriptor 1 is no longer standard output: its names are not opened. */
	return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout") ||
	       !strcmp(path, "/dev/fd/1") || !strcmp(path, "/proc/self/fd/1");
}

/* O_EXCL follows no link, and the name cannot be guessed. */
static int create_temporary(struct destination *destination, mode_t mode)
{
	const char *target = destination->target, *slash = strrchr(target, '/');
	u64 random;

	if (getrandom(&random, sizeof(random), 0) < 0)
		return -errno;
	if (snprintf(destination->temporary, PATH_MAX, "%.*s.flame-%016" PRIx64,
		     slash ? (int)(slash + 1 - target) : 0, target, random) >= PATH_MAX)
		return -ENAMETOOLONG;
	destination->fd =
		open(destination->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	return destination->fd < 0 ? -errno : 0;
}

static int set_target(struct destination *destination, const char *suffix)
{
	int length = snprintf(destination->target, PATH_MAX, "%s%s", destination->path, suffix);

	return length < PATH_MAX ? 0 : -ENAMETOOLONG;
}

static int open_file(struct destination *destination, bool partial)
{
	struct stat old;
	/* stat() comes first because it obeys fs.protected_symlinks; realpath() does not. */
	bool exists = !stat(destination->path, &old) && S_ISREG(old.st_mode);
	int err;

	if (exists && !partial)
		err = realpath(destination->path, destination->target) ? 0 : -errno;
	else
		err = set_target(destination, partial ? PARTIAL_SUFFIX : "");
	if (!err)
		err = create_temporary(destination, exists ? 0600 : 0666);
	if (err || !exists)
		return err;
	/* Only root can keep the owner, and some file systems have no modes: no failure. */
	if (fchown(destination->fd, old.st_uid, old.st_gid))
		(void)!fchown(destination->fd, -1, old.st_gid);
	fchmod(destination->fd, old.st_mode & 0777);
	return 0;
}

int destination__open(struct destination *destination, bool partial)
{
	sigset_t fatal;

	if (!destination->path)
		return 0;
	if (!destination->is_file) {
		destination->fd = open(destination->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
		return destination->fd < 0 ? -errno : 0;
	}

	/* These wait until the temporary file is gone. */
	sigemptyset(&fatal);
	sigaddset(&fatal, SIGHUP);
	sigaddset(&fatal, SIGINT);
	sigaddset(&fatal, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &fatal, &destination->old_mask);

	int err = open_file(destination, partial);

	if (err)
		pthread_sigmask(SIG_SETMASK, &destination->old_mask, NULL);
	return err;
}

int destination__close(struct destination *destination, int err)
{
	if (!destination->path)
		return err;
	if (close(destination->fd) && !err)
		err = -errno;
	if (!destination->is_file)
		return err;
	if (!err && rename(destination->temporary, destination->target))
		err = -errno;
	if (err)
		unlink(destination->temporary);
	pthread_sigmask(SIG_SETMASK, &destination->old_mask, NULL);
	return err;
}

/* To perf record, -o names the recording, so this slip is an easy one. */
static bool is_recording(const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char start[INPUT_MAGIC_SIZE];

	if (fd < 0)
		return false;

	ssize_t size = read(fd, start, sizeof(start));

	close(fd);
	return size > 0 && input__is_recording(start, size);
}

static int check(struct destination *destination)
{
	struct stat status;

	if (!stat(destination->path, &status)) {
		if (S_ISDIR(status.st_mode))
			return -EISDIR;
		if (access(destination->path, W_OK))
			return -errno;
		if (!S_ISREG(status.st_mode))
			return 0;
	} else if (errno != ENOENT) {
		return -errno;
	}
	destination->is_file = true;

	int err = destination__open(destination, false);

	if (!err)
		destination__close(destination, -ECANCELED);
	return err;
}

int destination__init(struct destination *destination, const char *path, int stdout_fd,
		      struct error *error)
{
	*destination = (struct destination){ .fd = stdout_fd };
	if (destination__is_stdout(path))
		return 0;
	destination->path = path;

	int err = check(destination);

	if (err)
		return error__set(error, err, "cannot write %s: %s", path, strerror(-err));
	if (destination->is_file && is_recording(path))
		return error__set(
			error, -EEXIST,
			"will not replace the recording %s: -o names the graph, -i the recording",
			path);
	return 0;
}
