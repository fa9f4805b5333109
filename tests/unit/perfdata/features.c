// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/features.h"
#include "../test.h"

static bool lists_idle_files(const char *words, size_t size)
{
	struct header header = {};

	header.features[FEATURE_CMDLINE] = (struct bytes){ .at = words, .end = words + size };
	return header__lists_idle_files(&header);
}

TEST(only_buildid_all_lists_files_without_samples)
{
	const char all[] = "perf\0record\0--buildid-all", mmap[] = "perf\0record\0--buildid-mmap";

	CU_ASSERT(lists_idle_files(all, sizeof(all)));
	CU_ASSERT(!lists_idle_files(mmap, sizeof(mmap)));
	CU_ASSERT(!header__lists_idle_files(&(struct header){}));
}
