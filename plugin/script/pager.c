// SPDX-License-Identifier: GPL-2.0-only
#include "pager.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/types.h"

#define PATH_SIZE 64

static long first_child(void)
{
	FILE *file = fopen("/proc/thread-self/children", "re");
	char line[32];
	long child = file && fgets(line, sizeof(line), file) ? strtol(line, NULL, 10) : 0;

	if (file)
		fclose(file);
	return child;
}

static bool same_file(const char *one, const char *other)
{
	struct stat a, b;

	return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

void pager__bypass(void)
{
	long child = first_child();
	char path[PATH_SIZE];

	/* The child is still perf: it runs the pager only when there is something to read. */
	snprintf(path, sizeof(path), "/proc/%ld/exe", child);
	if (!child || !same_file(path, "/proc/self/exe"))
		return;
	snprintf(path, sizeof(path), "/proc/%ld/fd/1", child);

	int terminal = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);

	if (terminal < 0)
		return;
	if (isatty(terminal)) {
		if (same_file("/proc/self/fd/1", "/proc/self/fd/2"))
			dup2(terminal, STDERR_FILENO);
		dup2(terminal, STDOUT_FILENO);
	}
	close(terminal);
}
