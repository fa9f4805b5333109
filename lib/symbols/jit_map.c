// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/jit_map.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/proc.h"
#include "elf/elf_file.h"

#define ANY_USER ((uid_t)-1)
#define READ_SIZE (64 << 10)
#define LOOK_INTERVAL 10000000 /* at files that may grow, in nanoseconds of the samples' time */
#define TICK_BITS 20 /* samples this close in time share a name that is not yet known */
#define MAX_FOLDER_FD 512 /* leaves the rest of the usual 1,024 to others */

enum {
	ID_OF_LIST,
	ID_OF_DUMP,
	ID_OF_TICK,
	NR_ID_KINDS = 4
};

void jit_map__init(struct jit_map *map, s32 pid, bool same_machine, bool live, bool timed,
		   u64 nr_pieces)
{
	struct proc_status status = { .user = ANY_USER, .inner_pid = pid };
	char path[32];

	*map = (struct jit_map){
		.pid = pid, .folder = -1, .live = live, .timed = timed, .nr_forgotten = nr_pieces
	};
	/* Held open, since a container's map may be written as the last thing that it does. */
	if (same_machine && proc_status__read(&status, pid) && !proc__shares(pid, "/tmp")) {
		snprintf(path, sizeof(path), "/proc/%d/root/tmp", pid);
		map->folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	}
	if (map->folder > MAX_FOLDER_FD) {
		close(map->folder);
		map->folder = -1;
	}
	map->user = status.user;
	map->inner_pid = status.inner_pid;
}

void jit_map__exit(struct jit_map *map)
{
	jit_code__exit(&map->list.code);
	jit_code__exit(&map->dump.code);
	if (map->folder >= 0)
		close(map->folder);
	map->folder = -1;
}

void jit_map__set_dump(struct jit_map *map, const char *path)
{
	map->dump_path = path;
	map->next_change = map->next_look = 0;
}

/* Anybody may put a file, or a link, under that name in /tmp. */
static bool PRINTF(4, 5) try_path(struct jit_map *map, char path[PATH_MAX], struct stat *status,
				  const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	int length = vsnprintf(path, PATH_MAX, format, arguments);

	va_end(arguments);
	if (length >= PATH_MAX || lstat(path, status) || !S_ISREG(status->st_mode))
		return false;
	if (map->user == ANY_USER || status->st_uid == map->user || !status->st_uid ||
	    status->st_uid == geteuid())
		return true;
	map->refused = true;
	return false;
}

static bool find_in_tmp(struct jit_map *map, char path[PATH_MAX], struct stat *status,
			const char *prefix, const char *suffix)
{
	if (map->folder >= 0 && try_path(map, path, status, "/proc/self/fd/%d/%s%d%s", map->folder,
					 prefix, map->inner_pid, suffix))
		return true;
	return (map->folder < 0 && map->inner_pid != map->pid &&
		try_path(map, path, status, "/tmp/%s%d%s", prefix, map->inner_pid, suffix)) ||
	       try_path(map, path, status, "/tmp/%s%d%s", prefix, map->pid, suffix);
}

static bool find_dump(struct jit_map *map, char path[PATH_MAX], struct stat *status)
{
	const char *mapped = map->dump_path;

	return mapped && ((map->folder >= 0 &&
			   try_path(map, path, status, "/proc/%d/root%s", map->pid, mapped)) ||
			  find_in_tmp(map, path, status, "jit-", ".dump") ||
			  try_path(map, path, status, "%s", mapped));
}

static u64 monotonic_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* @start has room for one more byte, and is at the file's offset. */
static int read_bytes(struct jit_map *map, struct jit_file *file, u8 *start, size_t size)
{
	struct byte_range bytes = { start, start + size };
	u64 skip = 0;
	int err;

	if (file == &map->dump) {
		err = jit_code__read_dump(&file->code, &bytes, !file->offset, &skip);
	} else {
		start[size] = 0;
		if (!file->offset)
			map->written_whole = !fnmatch("0x???????????????? 0x*", (char *)start, 0);
		/* The end of a file that is whole ends a line; so does that of our room. */
		if (size < READ_SIZE ? !map->live : !memchr(start, '\n', size))
			start[bytes.end++ - start] = '\n';
		err = jit_code__read_map(&file->code, &bytes,
					 map->live ? monotonic_now() : UINT64_MAX);
	}
	file->offset += MIN((size_t)(bytes.at - start), size) + skip;
	file->ended = err == -EINVAL || file->code.nr >= MAX_JIT_PIECES;
	return err == -ENOMEM ? err : 0;
}

static int read_file(struct jit_map *map, struct jit_file *file, const char *path,
		     const struct stat *status)
{
	bool same =
		status->st_ino == file->status.st_ino && status->st_size >= file->status.st_size;

	if (same && status->st_size == file->status.st_size &&
	    !memcmp(&status->st_mtim, &file->status.st_mtim, sizeof(status->st_mtim)))
		return 0;

	int fd = open_plain_file(path), err = 0;
	struct stat opened;

	if (fd < 0)
		return 0;
	if (!same || (file == &map->list && map->written_whole)) {
		map->nr_forgotten += file->code.nr;
		map->nr_due = 0;
		jit_code__exit(&file->code);
		*file = (struct jit_file){};
	}
	file->status = *status;
	file->ended |= fstat(fd, &opened) || opened.st_ino != status->st_ino;
	map->version++;

	u8 *bytes = malloc(READ_SIZE + 1);

	for (u64 last = UINT64_MAX; bytes && !err && !file->ended && file->offset != last;) {
		ssize_t size = pread(fd, bytes, READ_SIZE, (off_t)file->offset);

		last = file->offset;
		if (size > 0)
			err = read_bytes(map, file, bytes, size);
	}
	close(fd);
	free(bytes);
	return bytes ? err : -ENOMEM;
}

int jit_map__read(struct jit_map *map)
{
	char path[PATH_MAX];
	struct stat status;

	/* In this order, so that a piece that only the list has is newer than all of the dump. */
	if (find_in_tmp(map, path, &status, "perf-", ".map") &&
	    read_file(map, &map->list, path, &status))
		return -ENOMEM;
	return find_dump(map, path, &status) ? read_file(map, &map->dump, path, &status) : 0;
}

int jit_map__advance(struct jit_map *map, u64 time)
{
	const struct jit_code *dump = &map->dump.code;

	if (time < map->next_change)
		return 0;
	if (time >= map->next_look) {
		map->next_look = map->live ? saturating_add(time, LOOK_INTERVAL) : UINT64_MAX;
		if (jit_map__read(map))
			return -ENOMEM;
	}
	for (; map->timed && map->nr_due < dump->nr && dump->at[map->nr_due].since <= time;
	     map->nr_due++)
		map->version++;
	map->version += map->awaits_tick;
	map->awaits_tick = false;
	map->next_change = map->next_look;
	if (map->timed && map->nr_due < dump->nr)
		map->next_change = MIN(map->next_change, dump->at[map->nr_due].since);
	return 0;
}

static struct jit_match match(const struct jit_map *map, const struct jit_code *code,
			      const struct jit_piece *piece)
{
	u64 row = map->nr_forgotten + (piece ? piece - code->at + 1 : 0);
	struct jit_match match = {
		.id = row * NR_ID_KINDS + (code == &map->dump.code ? ID_OF_DUMP : ID_OF_LIST),
		.settled = !map->live || (piece && !map->written_whole),
	};

	if (piece) {
		match.name = jit_code__name(code, piece);
		match.start = piece->start;
		match.size = piece->size;
	}
	return match;
}

struct jit_match jit_map__find(struct jit_map *map, u64 address, u64 time)
{
	struct jit_code *dump = &map->dump.code, *list = &map->list.code;
	bool contested, contested_in_dump;
	const struct jit_piece *listed = jit_code__find(list, address, UINT64_MAX, &contested);
	const struct jit_piece *dumped =
		jit_code__find(dump, address, map->timed ? time : UINT64_MAX, &contested_in_dump);
	struct jit_match found = match(map, dump, dumped);

	if (dumped && map->timed &&
	    (time <= dump->at[dump->nr - 1].since || !listed ||
	     !strcmp(found.name, jit_code__name(list, listed))))
		return found;
	if (dumped && !listed) {
		found.doubtful = contested_in_dump;
		return found;
	}
	found = match(map, list, listed);
	found.doubtful = listed && contested && (!map->timed || time < listed->since);
	/* The dump is going to tell. Until then, samples of different times are kept apart. */
	if (found.doubtful && map->live && map->timed && map->dump_path) {
		found.id = (time >> TICK_BITS) * NR_ID_KINDS + ID_OF_TICK;
		found.settled = false;
		map->awaits_tick = true;
		map->next_change = MIN(map->next_change, time + (1 << TICK_BITS));
	}
	return found;
}
