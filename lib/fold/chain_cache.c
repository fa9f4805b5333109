// SPDX-License-Identifier: GPL-2.0-only
#include "fold/chain_cache.h"

#include <sys/random.h>

#include "base/pages.h"

#define CACHE_SIZE (2 * sizeof(struct cached_chain) << CHAIN_CACHE_BITS)

int chain_cache__init(struct chain_cache *cache)
{
	for (size_t done = 0; done < sizeof(cache->key);) {
		ssize_t got = getrandom((char *)cache->key + done, sizeof(cache->key) - done, 0);

		if (got < 0)
			return -errno;
		done += got;
	}
	cache->pairs = pages__alloc(CACHE_SIZE);
	return cache->pairs ? 0 : -ENOMEM;
}

void chain_cache__exit(struct chain_cache *cache)
{
	pages__free(cache->pairs, CACHE_SIZE);
}
