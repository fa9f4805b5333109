// SPDX-License-Identifier: GPL-2.0-only
/*
 * With its options for perf, each Node.js process writes jit-PID.dump and isolate-*-PID-v8.log
 * into its working folder. The options that name another place are refused in NODE_OPTIONS.
 */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command/runtime.h"
#include "elf/elf_file.h"
#include "perfdata/session.h"

#define DUMP_NAME "jit-+([0-9]).dump"
#define LOG_NAME "isolate-0x+([0-9a-f])-+([0-9])-v8.log"

void runtime__note_litter(struct runtime *runtime, const char *path)
{
	const char *name = basename(path);

	if (runtime->tidies && name > path && !fnmatch(DUMP_NAME, name, FNM_EXTMATCH))
		string_pool__add_bytes(&runtime->folders, path, name - path);
}

/* Whether it was written during the recording, by a process that has ended. */
static bool is_left_over(const struct runtime *runtime, int fd, const char *pid)
{
	struct stat status;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) ||
	    status.st_mtim.tv_sec < runtime->start.tv_sec ||
	    (status.st_mtim.tv_sec == runtime->start.tv_sec &&
	     status.st_mtim.tv_nsec < runtime->start.tv_nsec))
		return false;
	return kill((pid_t)strtol(pid, NULL, 10), 0) && errno == ESRCH;
}

/* The log of "node --prof" has the same name, and is the user's. */
static bool logs_code(int fd)
{
	char start[1 << 16];
	ssize_t size = read(fd, start, sizeof(start));

	return size < 0 || memmem(start, size, "\ncode-creation,", 15);
}

/* To where other runtimes keep theirs, so that the recording can be drawn again. */
static void copy_to_tmp(int fd, const char *name)
{
	char path[NAME_MAX + 8];

	snprintf(path, sizeof(path), "/tmp/%s", name);
	unlink(path);

	int copy = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (copy < 0)
		return;
	while (sendfile(copy, fd, NULL, INT_MAX) > 0)
		;
	close(copy);
}

static void tidy_folder(const struct runtime *runtime, const char *path, bool keep_dumps)
{
	DIR *folder = opendir(path);

	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		const char *name = entry->d_name;
		bool is_dump = !fnmatch(DUMP_NAME, name, FNM_EXTMATCH);

		if (!is_dump && fnmatch(LOG_NAME, name, FNM_EXTMATCH))
			continue;

		int fd =
			openat(dirfd(folder), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
		const char *pid = strchr(is_dump ? name : name + strlen("isolate-"), '-') + 1;

		if (fd < 0)
			continue;
		if (is_left_over(runtime, fd, pid) && (is_dump || !logs_code(fd)) &&
		    !unlinkat(dirfd(folder), name, 0) && is_dump && keep_dumps)
			copy_to_tmp(fd, name);
		close(fd);
	}
	closedir(folder);
}

static void note_mappings(struct runtime *runtime, const char *recording)
{
	struct session session CLEANUP(session__exit) = {};
	struct record_reader reader CLEANUP(record_reader__exit) = {};
	int fd = open_plain_file(recording);
	struct record record;

	if (fd < 0 || session__init_file(&session, fd))
		return;
	session__init_reader(&session, &reader);
	while (record_reader__next(&reader, &record) > 0) {
		if (record__is_mmap(&record))
			runtime__note_litter(runtime, record__mapped_path(&record));
	}
}

void runtime__tidy(struct runtime *runtime, const char *recording)
{
	if (!runtime->tidies)
		return;
	if (recording)
		note_mappings(runtime, recording);
	tidy_folder(runtime, ".", recording);
	array__for_each(folder, &runtime->folders)
		tidy_folder(runtime, folder->text, recording);
}
