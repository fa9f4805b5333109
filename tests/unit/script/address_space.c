// SPDX-License-Identifier: GPL-2.0-only
#include "../test.h"
#include "script/address_space.h"

#define SIZE 64

/* Against a table with the file offset of every single address. */
TEST(a_mapping_replaces_exactly_what_it_covers)
{
	struct address_space space = {};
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
		for (u64 address = 0; address < SIZE; address++) {
			const struct mapping *found = address_space__find(&space, address);

			wrong += offsets[address] !=
				 (found ? found->offset + address - found->start : 0);
		}
	}
	CU_ASSERT_EQUAL(wrong, 0);
	array__exit(&space);
}
