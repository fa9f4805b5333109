// SPDX-License-Identifier: GPL-2.0-only
#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_SIZE 32768

struct arena_block {
	struct arena_block *next;
	u64 data[];
};

void *arena__alloc(struct arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		return NULL;
	size = (size + 7) & ~(size_t)7;
	if (size > arena->left || !arena->blocks) {
		size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
		struct arena_block *block = malloc(sizeof(*block) + room);

		if (!block)
			return NULL;
		block->next = arena->blocks;
		*arena = (struct arena){ block, (char *)block->data, room };
	}
	arena->next += size;
	arena->left -= size;
	return arena->next - size;
}

char *arena__string(struct arena *arena, const char *bytes, size_t length)
{
	char *copy = arena__alloc(arena, length + 1);

	if (copy) {
		memcpy(copy, bytes, length);
		copy[length] = '\0';
	}
	return copy;
}

void arena__exit(struct arena *arena)
{
	while (arena->blocks) {
		struct arena_block *next = arena->blocks->next;

		free(arena->blocks);
		arena->blocks = next;
	}
	*arena = (struct arena){};
}
