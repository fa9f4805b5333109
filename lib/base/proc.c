// SPDX-License-Identifier: GPL-2.0-only
#include "base/proc.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The second of the numbers on a line. */
static unsigned long effective(const char *line)
{
	char *rest;

	strtoul(strchr(line, ':') + 1, &rest, 10);
	return strtoul(rest, NULL, 10);
}

bool proc_status__read(struct proc_status *status, pid_t pid)
{
	char line[256];

	snprintf(line, sizeof(line), "/proc/%d/status", pid);

	FILE *file = fopen(line, "re");

	if (!file)
		return false;
	*status = (struct proc_status){ .inner_pid = pid };
	while (fgets(line, sizeof(line), file)) {
		if (!strncmp(line, "Name:", 5))
			sscanf(line + 5, "%15s", status->name);
		else if (!strncmp(line, "Uid:", 4))
			status->user = effective(line);
		else if (!strncmp(line, "Gid:", 4))
			status->group = effective(line);
		else if (!strncmp(line, "NStgid:\t", 8))
			status->inner_pid = (pid_t)strtol(strrchr(line, '\t'), NULL, 10);
		else if (!strncmp(line, "SigCgt:", 7))
			status->caught = strtoull(line + 7, NULL, 16);
	}
	fclose(file);
	return true;
}

bool proc__shares(pid_t pid, const char *path)
{
	struct stat ours, theirs;
	char rooted[PATH_MAX];

	return snprintf(rooted, sizeof(rooted), "/proc/%d/root%s", pid, path) < PATH_MAX &&
	       !stat(path, &ours) && !stat(rooted, &theirs) && ours.st_dev == theirs.st_dev &&
	       ours.st_ino == theirs.st_ino;
}
