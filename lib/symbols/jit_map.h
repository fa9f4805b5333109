/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The names of one process's JIT code, over time. Two files tell them, and grow as it runs:
 * /tmp/perf-PID.map is prompt but has no times; jit-PID.dump has times, but comes in large pieces.
 */
#ifndef FLAME_SYMBOLS_JIT_MAP_H
#define FLAME_SYMBOLS_JIT_MAP_H

#include <sys/stat.h>

#include "symbols/jit_code.h"

/* Of either file, no more pieces than this are read. */
#define MAX_JIT_PIECES (1 << 24)

struct jit_file {
	struct jit_code code;
	struct stat status; /* when it was last read */
	u64 offset; /* of the next line or record */
	bool ended; /* at damage, or at the limit */
};

struct jit_map {
	s32 pid, inner_pid; /* the second is what it calls itself */
	uid_t user;
	int folder; /* its /tmp, if that is not ours; else -1 */
	bool live; /* the files may still grow */
	bool timed; /* samples are on CLOCK_MONOTONIC */
	bool written_whole; /* as the JVM does, each time that it is asked */
	bool refused; /* the map is some other user's */
	const char *dump_path;
	struct jit_file list, dump;

	u32 version; /* changes whenever an answer may have */
	u64 next_change; /* in the samples' time: jit_map__advance() has nothing to do before */
	u64 next_look; /* at the files */
	bool awaits_tick; /* an answer was given that holds only until ->next_change */
	u32 nr_due; /* pieces of the dump that were there at the last sample */
	u64 nr_forgotten; /* pieces that were read before a file was written anew */
};

struct jit_match {
	const char *name; /* NULL if none; valid until the files are next read */
	u64 start, size;
	u32 id; /* differs where the name, now or later, may */
	bool settled; /* else ask again when the name is needed */
	bool doubtful; /* other code has been there, and nothing tells when */
};

/*
 * @same_machine: the process, if it runs, is the recorded one. @nr_pieces is what an earlier map
 * of that pid had, so that ids go on from there. Nothing is read yet.
 */
void jit_map__init(struct jit_map *map, s32 pid, bool same_machine, bool live, bool timed,
		   u64 nr_pieces);
void jit_map__exit(struct jit_map *map);

static inline u64 jit_map__nr_pieces(const struct jit_map *map)
{
	return map->nr_forgotten + map->list.code.nr + map->dump.code.nr;
}

/* Tells of a jitdump that the process has mapped, or NULL. @path stays the caller's. */
void jit_map__set_dump(struct jit_map *map, const char *path);

/* Both return 0 or -ENOMEM. The first reads what is new; the second is for each sample's time. */
int jit_map__read(struct jit_map *map);
int jit_map__advance(struct jit_map *map, u64 time);

struct jit_match jit_map__find(struct jit_map *map, u64 address, u64 time);

#endif
