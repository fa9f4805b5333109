// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/owner.h"

#include <grp.h>
#include <pwd.h>
#include <sys/fsuid.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/worker.h"
#include "elf/elf_file.h"

#define MAX_GROUPS 256

#ifndef SYS_setgroups32
#define SYS_setgroups32 SYS_setgroups
#endif

struct attempt {
	uid_t user;
	const char *path;
	int fd;
};

/* The kernel keeps these ids for each thread, so they end with this one. */
static void *open_as_user(void *argument)
{
	struct attempt *attempt = argument;
	struct passwd entry, *found = NULL;
	gid_t groups[MAX_GROUPS], group = OWNER_UNKNOWN;
	int nr_groups = MAX_GROUPS;
	char strings[4096];

	getpwuid_r(attempt->user, &entry, strings, sizeof(strings), &found);
	if (found)
		group = entry.pw_gid;
	if (!found || getgrouplist(entry.pw_name, group, groups, &nr_groups) < 0)
		nr_groups = 0;
	/* libc's setgroups() would change all threads. */
	if (syscall(SYS_setgroups32, nr_groups, groups))
		return NULL;
	setfsgid(group);
	setfsuid(attempt->user);
	/* They report no errors, only the ids that were in force. */
	if ((gid_t)setfsgid(group) == group && (uid_t)setfsuid(attempt->user) == attempt->user)
		attempt->fd = open_plain_file(attempt->path);
	return NULL;
}

static int open_as(uid_t user, const char *path)
{
	struct attempt attempt = { user, path, -ENOENT };
	int dumpable = prctl(PR_GET_DUMPABLE);
	pthread_t thread;

	if (!user)
		return open_plain_file(path);
	if (!worker__start(&thread, open_as_user, &attempt))
		pthread_join(thread, NULL);
	prctl(PR_SET_DUMPABLE, dumpable); /* which a change of ids clears */
	return attempt.fd;
}

int owner__open(const uid_t owners[2], const char *path)
{
	int fd = open_as(owners[0] ?: owners[1], path);

	if (fd < 0 || !owners[0] || !owners[1] || owners[0] == owners[1])
		return fd;

	int other = open_as(owners[1], path);
	struct stat ours, theirs;
	bool is_same = other >= 0 && !fstat(fd, &ours) && !fstat(other, &theirs) &&
		       ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;

	if (other >= 0)
		close(other);
	if (is_same)
		return fd;
	close(fd);
	return -ENOENT;
}
