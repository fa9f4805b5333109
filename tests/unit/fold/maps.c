// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <unistd.h>

#include "../test.h"
#include "fold/maps.h"

#define SIZE 64

static u64 offset_of(const struct maps *maps, u64 address)
{
	const struct map *found = maps__find(maps, address);

	return found ? found->offset + address - found->start : 0;
}

/* Against a table with the file offset of every single address. */
TEST(a_map_replaces_exactly_what_it_covers)
{
	struct maps maps = {}, child = {};
	u64 offsets[SIZE] = {}, inherited[SIZE] = {}, seed = 1;
	int wrong = 0;

	for (u64 round = 1; round <= 2000; round++) {
		u32 start = test__random(&seed, SIZE),
		    length = test__random(&seed, round % 8 ? 6 : SIZE);
		struct map new = { start,
				   start + length < SIZE ? start + length : SIZE,
				   round * 1000,
				   0,
				   "",
				   "",
				   0 };

		CU_ASSERT_EQUAL_FATAL(maps__insert(&maps, &new), 0);
		for (u64 address = new.start; address < new.end; address++)
			offsets[address] = new.offset + address - new.start;
		/* The child shares its parent's maps, and must not see them change. */
		if (round % 5 == 0) {
			if (round % 2)
				maps__exit(&child);
			CU_ASSERT_EQUAL_FATAL(maps__inherit(&child, &maps), 0);
			memcpy(inherited, offsets, sizeof(offsets));
		}
		for (u64 address = 0; address < SIZE; address++)
			wrong += offsets[address] != offset_of(&maps, address) ||
				 inherited[address] != offset_of(&child, address);
	}
	maps__exit(&child);
	CU_ASSERT_PTR_NULL(maps__find(&maps, UINT64_MAX));
	CU_ASSERT_EQUAL(wrong, 0);
	maps__exit(&maps);
}

/* As the kernel hands them out. The alarm ends a run that takes the square of their number. */
TEST(a_million_maps_may_each_lie_below_the_last)
{
	struct maps maps = {};
	const u64 nr = 1000000;
	int wrong = 0;

	alarm(120);
	for (u64 i = nr; i; i--) {
		struct map new = {
			.start = i * 2, .end = i * 2 + 1, .offset = i, .path = "", .build_id = ""
		};

		wrong += maps__insert(&maps, &new) != 0;
	}
	for (u64 i = 1; i <= nr; i++)
		wrong += offset_of(&maps, i * 2) != i || offset_of(&maps, i * 2 + 1);
	alarm(0);
	CU_ASSERT_EQUAL(wrong, 0);
	maps__exit(&maps);
}
