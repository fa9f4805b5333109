// SPDX-License-Identifier: GPL-2.0-only
/* Runs the unit tests; with an argument, those whose file name contains it. */
#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "test.h"

struct test {
	const char *file, *name;
	void (*run)(void);
};

static ARRAY(struct test) tests;

void test__register(const char *file, const char *name, void (*run)(void))
{
	if (array__push(&tests, (struct test){ file, name, run }) < 0)
		abort();
}

static bool is_allowed_skip(const char *reason)
{
	FILE *list = fopen("tests/allowed-skips.txt", "r");
	bool found = false;
	char line[256];

	if (!list)
		return false;
	while (!found && fscanf(list, " %255[^\n]", line) == 1)
		found = !strcmp(line, reason);
	fclose(list);
	return found;
}

void test__skip(const char *reason)
{
	const char *strict = getenv("STRICT");

	fprintf(stderr, "skipped %s: %s\n", CU_get_current_test()->pName, reason);
	if (strict && *strict)
		CU_ASSERT(is_allowed_skip(reason));
}

int main(int argc, char **argv)
{
	if (CU_initialize_registry() != CUE_SUCCESS)
		return 1;
	array__for_each(test, &tests) {
		if (argc > 1 && !strstr(test->file, argv[1]))
			continue;

		CU_pSuite suite = CU_get_suite(test->file);

		if (!suite)
			suite = CU_add_suite(test->file, NULL, NULL);
		if (!CU_add_test(suite, test->name, test->run))
			return 1;
	}
	CU_basic_run_tests();

	bool passed = CU_get_number_of_tests_run() && !CU_get_number_of_failures();

	CU_cleanup_registry();
	array__exit(&tests);
	return !passed;
}
