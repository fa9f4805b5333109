/* SPDX-License-Identifier: GPL-2.0-only */
/* TEST(name) { ... } defines a CUnit test in the suite named after its file. */
#ifndef FLAME_TESTS_UNIT_TEST_H
#define FLAME_TESTS_UNIT_TEST_H

#include <CUnit/CUnit.h>

#include "base/types.h"

void test__register(const char *file, const char *name, void (*run)(void));

/* Call it before returning early. Under STRICT it fails, unless allowed-skips.txt lists @reason. */
void test__skip(const char *reason);

#define TEST(name)                                                     \
	static void name(void);                                        \
	__attribute__((constructor)) static void register_##name(void) \
	{                                                              \
		test__register(__FILE__, #name, name);                 \
	}                                                              \
	static void name(void)

/* A number below @limit, from a sequence that only *@seed decides. */
static inline u32 test__random(u64 *seed, u32 limit)
{
	*seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
	return (*seed >> 32) * limit >> 32;
}

#endif
