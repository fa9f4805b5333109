/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory that never moves and is freed all at once. All zeros is an empty arena. */
#ifndef FLAME_BASE_ARENA_H
#define FLAME_BASE_ARENA_H

#include "base/types.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
};

/* Uninitialised and aligned to 8 bytes. NULL when out of memory. */
void *arena__alloc(struct arena *arena, size_t size);

/* A terminated copy of @length bytes. NULL when out of memory. */
char *arena__string(struct arena *arena, const char *bytes, size_t length);

void arena__exit(struct arena *arena);

#endif
