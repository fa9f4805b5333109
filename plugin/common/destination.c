// SPDX-License-Identifier: GPL-2.0-only
#include "common/destination.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/input.h"

#define OWN_FDS "/proc/self/fd"

bool destination__is_stdout(const char *path)
{
	/* In flame.so descriptor 1 is no longer standard output: its names are not opened. */
	return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout") ||
	       !strcmp(path, "/dev/fd/1") || !strcmp(path, "/proc/self/fd/1");
}

/* Sets @result, of PATH_MAX bytes, to the file @name in the folder of @path. */
static int path_beside(char *result, const char *path, const char *name)
{
	int length = snprintf(result, PATH_MAX, "%.*s%s", (int)(basename(path) - path), path, name);

	return length < PATH_MAX ? 0 : -ENAMETOOLONG;
}

/* Replaces @path by the missing file that it links to, if it is a link. */
static int follow_links(char *path)
{
	char link[PATH_MAX], next[PATH_MAX];
	struct stat status, folder;

	for (int nr = 0; !lstat(path, &status) && S_ISLNK(status.st_mode); nr++) {
		if (nr == MAXSYMLINKS)
			return -ELOOP;
		/* The rule of fs.protected_symlinks: in /tmp, another user's link is not followed.
		 */
		if (path_beside(next, path, ".") || stat(next, &folder) ||
		    (folder.st_mode & S_ISVTX && folder.st_mode & S_IWOTH &&
		     status.st_uid != geteuid() && status.st_uid != folder.st_uid))
			return -EACCES;

		ssize_t length = readlink(path, link, sizeof(link) - 1);

		if (length < 0)
			return -errno;
		link[length] = '\0';
		if (path_beside(next, *link == '/' ? "" : path, link))
			return -ENAMETOOLONG;
		memcpy(path, next, PATH_MAX);
	}
	return 0;
}

static int find_target(struct destination *destination, bool exists, bool partial)
{
	if (exists && !partial)
		return realpath(destination->path, destination->target) ? 0 : -errno;
	if (snprintf(destination->target, PATH_MAX, "%s%s", destination->path,
		     partial ? PARTIAL_SUFFIX : "") >= PATH_MAX)
		return -ENAMETOOLONG;
	return partial ? 0 : follow_links(destination->target);
}

/* The name cannot be guessed, and neither O_EXCL nor linkat() follows a link that has it. */
static int choose_temporary(struct destination *destination)
{
	char name[32];
	u64 random;

	if (getrandom(&random, sizeof(random), 0) < 0)
		return -errno;
	snprintf(name, sizeof(name), ".flame-%016" PRIx64, random);
	return path_beside(destination->temporary, destination->target, name);
}

/* A signal that ended us while the temporary name exists would leave it behind. */
static void hold_signals(struct destination *destination)
{
	sigset_t fatal;

	sigemptyset(&fatal);
	sigaddset(&fatal, SIGHUP);
	sigaddset(&fatal, SIGINT);
	sigaddset(&fatal, SIGTERM);
	pthread_sigmask(SIG_BLOCK, &fatal, &destination->old_mask);
}

static int create_file(struct destination *destination, mode_t mode)
{
	char folder[PATH_MAX];
	int err = choose_temporary(destination) ?: path_beside(folder, destination->target, ".");

	if (err)
		return err;
	destination->fd =
		access(OWN_FDS, X_OK) ? -1 : open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
	destination->is_named = destination->fd < 0;
	if (!destination->is_named)
		return 0;

	hold_signals(destination);
	destination->fd =
		open(destination->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (destination->fd >= 0)
		return 0;
	err = -errno;
	pthread_sigmask(SIG_SETMASK, &destination->old_mask, NULL);
	return err;
}

static int open_file(struct destination *destination, bool partial)
{
	struct stat old;
	/* stat() comes first because it obeys fs.protected_symlinks; realpath() does not. */
	bool exists = !stat(destination->path, &old) && S_ISREG(old.st_mode);
	int err = find_target(destination, exists, partial) ?:
			  create_file(destination, exists ? 0600 : 0666);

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
	if (!destination->path)
		return 0;
	if (destination->is_file)
		return open_file(destination, partial);
	destination->fd = open(destination->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	return destination->fd < 0 ? -errno : 0;
}

/* linkat() cannot replace a file, so even this one goes by the temporary name. */
static int name_file(struct destination *destination)
{
	char path[sizeof(OWN_FDS) + 16];

	snprintf(path, sizeof(path), OWN_FDS "/%d", destination->fd);
	return linkat(AT_FDCWD, path, AT_FDCWD, destination->temporary, AT_SYMLINK_FOLLOW) ?
		       -errno :
		       0;
}

static int close_file(struct destination *destination, int err)
{
	if (!destination->is_named) {
		hold_signals(destination);
		err = err ?: name_file(destination);
	}
	if (close(destination->fd) && !err)
		err = -errno;
	if (!err && rename(destination->temporary, destination->target))
		err = -errno;
	if (err)
		unlink(destination->temporary);
	pthread_sigmask(SIG_SETMASK, &destination->old_mask, NULL);
	return err;
}

int destination__close(struct destination *destination, int err)
{
	if (!destination->path)
		return err;
	if (destination->is_file)
		return close_file(destination, err);
	return close(destination->fd) && !err ? -errno : err;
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
