// SPDX-License-Identifier: GPL-2.0-only
/* What both C and the viewer compute. tests/browser/shared-cases.test.js checks the same cases. */
#include <stdio.h>

#include "output/label.h"
#include "output/svg/palette.h"
#include "profile/short_name.h"
#include "test.h"

/* Takes the next of a case's @fields. */
static char *take(char **fields)
{
	CU_ASSERT_PTR_NOT_NULL_FATAL(*fields);
	return strsep(fields, "\t");
}

static u32 take_number(char **fields)
{
	return strtoul(take(fields), NULL, 10);
}

static void take_amounts(char **fields, struct amount amounts[NR_SIDES])
{
	char *text = take(fields);

	for (enum side side = 0; side < NR_SIDES; side++) {
		amounts[side].weight = strtoull(text, &text, 10);
		amounts[side].count = strtoull(text, &text, 10);
	}
}

/* @compute takes a case's inputs, and writes what the rest of its line should be. */
static void check_cases(const char *kind, void (*compute)(char **fields, struct outbuf *out))
{
	FILE *file = fopen("tests/fixtures/shared-cases.txt", "r");
	char line[1024];
	u32 nr = 0;

	CU_ASSERT_PTR_NOT_NULL_FATAL(file);
	while (fgets(line, sizeof(line), file)) {
		struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
		char *fields = line;

		line[strcspn(line, "\n")] = '\0';
		if (strcmp(take(&fields), kind) != 0)
			continue;
		compute(&fields, &out);

		const char *expected = fields ?: "", *found = outbuf__string(&out);

		if (strcmp(found, expected) != 0)
			fprintf(stderr, "%s: '%s', not '%s'\n", kind, found, expected);
		CU_ASSERT_STRING_EQUAL(found, expected);
		nr++;
	}
	fclose(file);
	CU_ASSERT(nr > 0);
}

static void compute_label(char **fields, struct outbuf *out)
{
	struct outbuf label CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	label__put_without_arguments(take(fields), &label);
	for (const char *text = outbuf__string(&label); text; text = label__without_scope(text))
		outbuf__printf(out, "%s%s", out->length ? "\t" : "", text);
}

static void compute_short(char **fields, struct outbuf *out)
{
	struct outbuf scratch CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__puts(out, short_name(take(fields), &scratch));
}

static void compute_color(char **fields, struct outbuf *out)
{
	struct painter painter CLEANUP(painter__exit) = {};
	const struct palette *palette = palette__by_name(take(fields));
	bool by_prefix = take_number(fields);
	u32 kind = take_number(fields);
	bool inlined = take_number(fields);

	CU_ASSERT_FATAL(!painter__init(&painter, palette, by_prefix));
	outbuf__printf(out, "%06x", painter__color(&painter, take(fields), kind, inlined));
}

static void compute_share(char **fields, struct outbuf *out)
{
	outbuf__printf(out, "%06x", color__of_share(strtod(take(fields), NULL)));
}

static void compute_change(char **fields, struct outbuf *out)
{
	struct profile profile CLEANUP(profile__exit) = {};
	struct view view = { .no_normalize = !take_number(fields) };
	struct amount whole[NR_SIDES], part[NR_SIDES];
	struct comparison comparison;

	take_amounts(fields, whole);
	take_amounts(fields, part);
	CU_ASSERT_FATAL(!profile__init(&profile));
	CU_ASSERT(profile__set(&profile, &profile.facts, FACT_BASELINE, "old") >= 0);
	comparison__init(&comparison, &profile, &view, whole);

	struct change change = comparison__change(&comparison, part);

	outbuf__printf(out, "%s\t%06x\t%06x", change.significant ? "real" : "noise",
		       color__of_change(change, false), color__of_change(change, true));
}

TEST(labels_are_the_viewers)
{
	check_cases("label", compute_label);
	check_cases("short", compute_short);
}

TEST(colors_are_the_viewers)
{
	check_cases("color", compute_color);
	check_cases("share", compute_share);
}

TEST(the_noise_test_is_the_viewers)
{
	check_cases("change", compute_change);
}
