// SPDX-License-Identifier: GPL-2.0-only
#include "script/address_space.h"
#include "../test.h"

#define SIZE 64

static u64 offset_of(const struct address_space *space, u64 address)
{
	const struct mapping *found = address_space__find(space, address);

	return found ? found->offset + address - found->start : 0;
}

/* Against a table with the file offset of every single address. */
TEST(a_mapping_replaces_exactly_what_it_covers)
{
	struct address_space space = {}, child = {};
	u64 offsets[SIZE] = {}, seed = 1;
	int wrong = 0;

	for (u64 round = 1; round <= 2000; round++) {
		u32 start = test__random(&seed, SIZE),
		    length = test__random(&seed, round % 8 ? 6 : SIZE);
		struct mapping new = { start,	     start + length < SIZE ? start + length : SIZE,
				       round * 1000, 0,
				       "",	     "" };

		CU_ASSERT_EQUAL_FATAL(address_space__map(&space, &new), 0);
		for (u64 address = new.start; address < new.end; address++)
			offsets[address] = new.offset + address - new.start;
		CU_ASSERT_EQUAL_FATAL(address_space__inherit(&child, &space), 0);
		for (u64 address = 0; address < SIZE; address++)
			wrong += offsets[address] != offset_of(&space, address) ||
				 offsets[address] != offset_of(&child, address);
		address_space__clear(&child);
	}
	CU_ASSERT_PTR_NULL(address_space__find(&space, UINT64_MAX));
	CU_ASSERT_EQUAL(wrong, 0);
	address_space__clear(&space);
}
