/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stacks of recent call chains, so that a chain that comes again costs one
 * look-up instead of one a frame.
 *
 * A chain is known by its NH hash (Black et al., "UMAC", 1999) under a random
 * key. Whatever the input, two chains agree in it with a chance of 2^-64.
 */
#ifndef FLAME_FOLD_CHAIN_CACHE_H
#define FLAME_FOLD_CHAIN_CACHE_H

#include "base/types.h"

#define CHAIN_CACHE_BITS 15 /* of the number of pairs of entries */
#define LONGEST_CACHED_CHAIN 256

struct chain_hash {
	u64 low, high;
};

struct cached_chain {
	struct chain_hash hash;
	u32 length;
	u32 stack; /* 0 until the caller fills it in */
	u32 flaw;
	u32 unused;
};

struct chain_cache {
	struct cached_chain (*pairs)[2];
	u64 key[LONGEST_CACHED_CHAIN + 2];
};

/* Returns 0 or a negative errno. chain_cache__exit() is safe on all zeros. */
int chain_cache__init(struct chain_cache *cache);
void chain_cache__exit(struct chain_cache *cache);

static inline void chain_hash__add(struct chain_hash *hash, u64 a, u64 b)
{
#ifdef __SIZEOF_INT128__
	unsigned __int128 sum =
		((unsigned __int128)hash->high << 64 | hash->low) + (unsigned __int128)a * b;

	*hash = (struct chain_hash){ sum, sum >> 64 };
#else
	u64 across = (a >> 32) * (u32)b + ((u64)(u32)a * (u32)b >> 32);
	u64 back = (u32)a * (b >> 32) + (u32)across;

	hash->low += a * b;
	hash->high += (a >> 32) * (b >> 32) + (across >> 32) + (back >> 32) + (hash->low < a * b);
#endif
}

/*
 * The entry for @chain under the conditions that @first and @second stand for,
 * in place of an older one if need be. NULL if the chain is too long.
 */
static inline struct cached_chain *chain_cache__entry(struct chain_cache *cache, const u64 *chain,
						      u64 length, u64 first, u64 second)
{
	const u64 *key = cache->key + 2;
	struct chain_hash hash = {};
	u64 i = 0;

	if (unlikely(length > LONGEST_CACHED_CHAIN))
		return NULL;
	chain_hash__add(&hash, first + cache->key[0], second + cache->key[1]);
	for (; i + 1 < length; i += 2)
		chain_hash__add(&hash, chain[i] + key[i], chain[i + 1] + key[i + 1]);
	if (i < length)
		chain_hash__add(&hash, chain[i] + key[i], key[i + 1]);
	hash.low += length; /* or a last zero would make no difference */

	struct cached_chain *pair = cache->pairs[(hash.low ^ hash.high) * 0x9e3779b97f4a7c15ULL >>
						 (64 - CHAIN_CACHE_BITS)];
	/* No branch on which of the two it is: that could not be predicted. */
	struct cached_chain *entry = &pair[pair[1].hash.low == hash.low];

	if (likely(entry->hash.low == hash.low && entry->hash.high == hash.high &&
		   entry->length == length))
		return entry;
	pair[1] = pair[0];
	pair[0] = (struct cached_chain){ .hash = hash, .length = length };
	return pair;
}

#endif
