/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An array whose rows can be found by key: it gives each distinct key a dense
 * id, in order of first sight. The key is the leading bytes of a row and must
 * hold no padding. All zeros is an empty table.
 *
 * The array__ macros work on a table too. Rows added by array__push() are
 * hashed by the next table__intern(), so bulk loading costs no hashing, and
 * their keys may change until then.
 */
#ifndef FLAME_BASE_TABLE_H
#define FLAME_BASE_TABLE_H

#include "base/array.h"
#include "base/hash.h"

struct slot {
	u32 hash;
	u32 row; /* the id plus one; 0 is a free slot */
};

struct table_index {
	struct slot *slots;
	u32 mask;
	u32 nr_hashed;
};

#define TABLE(type)                       \
	struct {                          \
		ARRAY(type);              \
		struct table_index index; \
	}

/* Makes room for @nr keys. Returns 0 or -ENOMEM. */
int table_index__reserve(struct table_index *index, u32 nr);
int table_index__catch_up(struct table_index *index, const struct array *rows, size_t row_size,
			  size_t key_size);
void table_index__exit(struct table_index *index);

/* The slot that holds @key, or the free one where it belongs. */
static inline struct slot *table_index__probe(const struct table_index *index,
					      const struct array *rows, size_t row_size,
					      const void *key, size_t key_size, u32 hash)
{
	for (u32 i = hash;; i++) {
		struct slot *slot = &index->slots[i & index->mask];

		if (!slot->row ||
		    (slot->hash == hash &&
		     !memcmp((char *)rows->at + (slot->row - 1) * row_size, key, key_size)))
			return slot;
	}
}

static inline __attribute__((always_inline)) int
table_index__look_up(struct table_index *index, struct array *rows, size_t row_size,
		     const void *row, size_t key_size, bool add)
{
	if (unlikely(index->nr_hashed != rows->nr || rows->nr >= index->mask / 2) &&
	    table_index__catch_up(index, rows, row_size, key_size))
		return -ENOMEM;

	u32 hash = hash__bytes(row, key_size);
	struct slot *slot = table_index__probe(index, rows, row_size, row, key_size, hash);

	if (!slot->row) {
		if (!add)
			return -ENOENT;
		if (array__make_room(rows, row_size, 1))
			return -ENOMEM;
		memcpy((char *)rows->at + rows->nr * row_size, row, row_size);
		index->nr_hashed = ++rows->nr;
		*slot = (struct slot){ hash, rows->nr };
	}
	return (int)slot->row - 1;
}

/* Finds the row with the key of *@row, or adds a copy. Returns its id or -ENOMEM. */
#define table__intern(t, row, key_size) \
	table_index__look_up(&(t)->index, &(t)->raw, sizeof(*(t)->at), row, key_size, true)

/* Returns the id of the row with @key, -ENOENT or -ENOMEM. */
#define table__find(t, key, key_size) \
	table_index__look_up(&(t)->index, &(t)->raw, sizeof(*(t)->at), key, key_size, false)

/* Starts to fetch what a look-up of @key will need. */
#define table__prefetch(t, key, key_size)                                                   \
	((t)->index.slots ?                                                                 \
		 __builtin_prefetch(                                                        \
			 &(t)->index.slots[hash__bytes(key, key_size) & (t)->index.mask]) : \
		 (void)0)

/* Frees the index alone: after keys have changed, or to save memory. */
#define table__unhash(t) table_index__exit(&(t)->index)

#define table__exit(t) (table__unhash(t), array__exit(t))

#endif
