// SPDX-License-Identifier: GPL-2.0-only
#include "input.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_named(int fd, const char *name)
{
	struct stat opened, named;

	if (name && !strcmp(name, "-"))
		return fd == STDIN_FILENO;
	return !fstat(fd, &opened) && !stat(name ?: "perf.data", &named) &&
	       opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* Returns a descriptor of our own, or -1. perf may have inherited other recordings too. */
static int find_file(const char *name)
{
	DIR *descriptors = opendir("/proc/self/fd");
	int found = -1;

	if (!descriptors)
		return -1;
	for (struct dirent *entry; (entry = readdir(descriptors));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (entry->d_name[0] != '.' && session__is_recording(fd) &&
		    (found < 0 || !is_named(found, name)))
			found = fd;
	}
	closedir(descriptors);
	return found < 0 ? -1 : fcntl(found, F_DUPFD_CLOEXEC, 3);
}

/* The descriptor of the pipe that perf reads, or -1. */
static int find_pipe(const char *name)
{
	struct stat status;

	if ((name && strcmp(name, "-") != 0) || fstat(STDIN_FILENO, &status))
		return -1;
	return (name ? !S_ISREG(status.st_mode) : S_ISFIFO(status.st_mode)) ? STDIN_FILENO : -1;
}

int perf_input__init(struct perf_input *input, const char *name, u32 flags)
{
	int pipe = find_pipe(name), file = pipe < 0 ? find_file(name) : -1, err = 0;

	*input = (struct perf_input){ .is_tapped = pipe >= 0 };
	if (input->is_tapped)
		err = tap__init(&input->tap, pipe);
	if (file >= 0)
		err = session__init_file(&input->session, file);
	else
		session__init_pipe(&input->session, input->is_tapped ? input->tap.source : -1);
	return err   ?:
		       sideband__init(&input->sideband, &input->session,
				      input->is_tapped ? &input->tap : NULL, flags);
}

void perf_input__exit(struct perf_input *input)
{
	sideband__exit(&input->sideband);
	session__exit(&input->session);
	if (input->is_tapped)
		tap__exit(&input->tap);
}
