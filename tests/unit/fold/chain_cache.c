// SPDX-License-Identifier: GPL-2.0-only
#include "fold/chain_cache.h"
#include "../test.h"

TEST(the_hash_adds_whole_products)
{
	struct chain_hash hash = { UINT64_MAX, 0 };

	/* 2^64 - 1 + (2^64 - 1)^2 = 2^64 * (2^64 - 1) */
	chain_hash__add(&hash, UINT64_MAX, UINT64_MAX);
	CU_ASSERT(hash.low == 0 && hash.high == UINT64_MAX);
}

TEST(a_chain_is_found_again_and_no_other_is)
{
	struct chain_cache cache CLEANUP(chain_cache__exit) = {};
	u64 chain[LONGEST_CACHED_CHAIN + 1] = {};
	int wrong = 0;

	CU_ASSERT_EQUAL_FATAL(chain_cache__init(&cache), 0);
	for (u32 length = 1; length <= LONGEST_CACHED_CHAIN; length++) {
		struct cached_chain *entry = chain_cache__entry(&cache, chain, length, 1, 2);

		wrong += entry->stack != 0;
		entry->stack = length;
		wrong += chain_cache__entry(&cache, chain, length, 1, 2)->stack != length;
		wrong += chain_cache__entry(&cache, chain, length, 2, 1)->stack != 0;
		for (u32 i = 0; i < length; i++) {
			chain[i] = 1;
			wrong += chain_cache__entry(&cache, chain, length, 1, 2)->stack != 0;
			chain[i] = 0;
		}
	}
	CU_ASSERT_EQUAL(wrong, 0);
	CU_ASSERT_PTR_NULL(chain_cache__entry(&cache, chain, LONGEST_CACHED_CHAIN + 1, 1, 2));
}
