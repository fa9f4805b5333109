// SPDX-License-Identifier: GPL-2.0-only
#include "base/string_pool.h"

/* The slot that holds the string, or the free one where it belongs. */
static inline struct slot *probe(const struct string_pool *pool, const char *bytes, size_t length,
				 u32 hash)
{
	struct slot *slot;

	for (u32 i = hash; (slot = &pool->index.slots[i & pool->index.mask])->row; i++) {
		const struct pooled_string *known = &pool->at[slot->row - 1];

		if (slot->hash == hash && known->length == length &&
		    !memcmp(known->text, bytes, length))
			break;
	}
	return slot;
}

int string_pool__find(const struct string_pool *pool, const char *text)
{
	size_t length = strlen(text);
	u32 row = pool->nr ? probe(pool, text, length, hash__bytes(text, length))->row : 0;

	return row ? (int)row - 1 : -ENOENT;
}

int string_pool__add_bytes(struct string_pool *pool, const char *bytes, size_t length)
{
	if (length > UINT32_MAX || table_index__reserve(&pool->index, pool->nr))
		return -ENOMEM;

	u32 hash = hash__bytes(bytes, length);
	struct slot *slot = probe(pool, bytes, length, hash);

	if (slot->row)
		return (int)slot->row - 1;

	const char *text = arena__string(&pool->arena, bytes, length);
	int id = text ? array__push(pool, (struct pooled_string){ text, length }) : -ENOMEM;

	if (id >= 0)
		*slot = (struct slot){ hash, id + 1 };
	return id;
}

void string_pool__exit(struct string_pool *pool)
{
	table__exit(pool);
	arena__exit(&pool->arena);
}
