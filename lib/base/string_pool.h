/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Interns strings of any bytes but NUL. Ids are dense, and the text of an id
 * stays in place until the pool is freed. All zeros is an empty pool.
 */
#ifndef FLAME_BASE_STRING_POOL_H
#define FLAME_BASE_STRING_POOL_H

#include "base/arena.h"
#include "base/table.h"

typedef u32 string_id;

struct pooled_string {
	const char *text;
	u32 length;
};

struct string_pool {
	TABLE(struct pooled_string);
	struct arena arena;
};

/* Both return the id or -ENOMEM. */
int string_pool__add_bytes(struct string_pool *pool, const char *bytes, size_t length);

static inline int string_pool__add(struct string_pool *pool, const char *text)
{
	return string_pool__add_bytes(pool, text, strlen(text));
}

/* The id, or -ENOENT. */
int string_pool__find(const struct string_pool *pool, const char *text);

static inline const char *string_pool__text(const struct string_pool *pool, string_id id)
{
	return pool->at[id].text;
}

void string_pool__exit(struct string_pool *pool);

#endif
