// SPDX-License-Identifier: GPL-2.0-only
#include "profile/own_code.h"

#include <stdio.h>

#include "test.h"

static bool is_system(char *fields)
{
	static const char *const kinds[] = { "user", "kernel", "jit", "marker", "off-cpu" };
	struct profile profile CLEANUP(profile__exit) = {};
	const char *kind_name = strsep(&fields, "\t");
	const char *path = strsep(&fields, "\t"), *file = strsep(&fields, "\t");
	bool verdicts[2] = {};
	u32 kind = 0;

	CU_ASSERT_FATAL(fields && !profile__init(&profile));
	while (kind + 1 < ARRAY_SIZE(kinds) && strcmp(kinds[kind], kind_name) != 0)
		kind++;

	int image = profile__image(&profile, path, "", kind, 0);
	struct frame frame = { .function = profile__function(&profile, fields, image, 0),
			       .file = profile__string(&profile, file) };

	CU_ASSERT_FATAL(profile__frame(&profile, frame) == 1);
	CU_ASSERT(!own_code__find_system(&profile, verdicts));
	return verdicts[1];
}

TEST(own_code_is_the_viewers)
{
	FILE *file = fopen("tests/fixtures/own-code-cases.txt", "r");
	char line[1024];
	u32 nr = 0;

	CU_ASSERT_PTR_NOT_NULL_FATAL(file);
	for (u32 number = 1; fgets(line, sizeof(line), file); number++) {
		char *fields = line;

		if (*line == '#' || *line == '\n')
			continue;
		line[strcspn(line, "\n")] = '\0';

		bool expected = !strcmp(strsep(&fields, "\t"), "system");

		if (is_system(fields) != expected) {
			fprintf(stderr, "own-code-cases.txt:%u is judged otherwise\n", number);
			CU_FAIL("a case");
		}
		nr++;
	}
	fclose(file);
	CU_ASSERT(nr > 0);
}
