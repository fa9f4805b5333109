// SPDX-License-Identifier: GPL-2.0-only
#include "profile/profile.h"
#include "test.h"

/* Against a table that hashes every node. */
TEST(equal_paths_are_one_stack)
{
	struct profile profile CLEANUP(profile__exit);
	TABLE(struct stack) plain = {};
	u64 seed = 1;
	int wrong = 0;

	CU_ASSERT_EQUAL_FATAL(profile__init(&profile), 0);
	array__resize(&plain, 1);
	for (int path = 0; path < 5000; path++) {
		struct stack node = {};

		if (path % 1000 == 999)
			profile__unhash_stacks(&profile);
		for (u32 depth = test__random(&seed, 12); depth; depth--) {
			node.location = 1 + test__random(&seed, 3);

			int id = profile__stack(&profile, node.parent, node.location);

			wrong += id != table__intern(&plain, &node, sizeof(node));
			node.parent = id;
		}
	}
	CU_ASSERT_EQUAL(wrong, 0);
	CU_ASSERT(profile.nr_branches < profile.stacks.nr / 2);
	table__exit(&plain);
}
