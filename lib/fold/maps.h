/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The maps of one process. A child shares its parent's until either changes them, so a fork
 * costs nothing, however many there are. All zeros is none.
 */
#ifndef FLAME_FOLD_MAPS_H
#define FLAME_FOLD_MAPS_H

#include "base/types.h"

struct map {
	u64 start, end;
	u64 offset; /* in the file, of the start */
	u64 inode; /* 0 if not recorded */
	const char *path; /* empty if it is no file's, whatever it is called */
	const char *build_id; /* in hex; empty unless the record had one */
	s32 pid; /* that made it: a child runs the JIT code of its parent */
};

struct maps {
	struct map_node *root; /* by address; no two overlap */
};

/* A copy of @map replaces whatever it covers. Returns 0 or -ENOMEM. */
int maps__insert(struct maps *maps, const struct map *map);

/* Inserts all that @parent has. Returns 0 or -ENOMEM. */
int maps__inherit(struct maps *maps, const struct maps *parent);

/* NULL if @address is not mapped. Valid until @maps change. */
const struct map *maps__find(const struct maps *maps, u64 address);

static inline bool maps__are_empty(const struct maps *maps)
{
	return !maps->root;
}

/* Leaves none. */
void maps__exit(struct maps *maps);

#endif
