// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "../test.h"
#include "script/address_space.h"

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

/* As the kernel hands them out. The alarm ends a run that takes the square of their number. */
TEST(a_million_mappings_may_each_lie_below_the_last)
{
	struct address_space space = {};
	const u64 nr = 1000000;
	int wrong = 0;

	alarm(120);
	for (u64 i = nr; i; i--) {
		struct mapping new = { .start = i * 2, .end = i * 2 + 1, .offset = i };

		wrong += address_space__map(&space, &new) != 0;
	}
	for (u64 i = 1; i <= nr; i++)
		wrong += offset_of(&space, i * 2) != i || offset_of(&space, i * 2 + 1);
	alarm(0);
	CU_ASSERT_EQUAL(wrong, 0);
	address_space__clear(&space);
}
