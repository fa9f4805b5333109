// SPDX-License-Identifier: GPL-2.0-only
#include "embed/embed.h"

#include <resolv.h>
#include <stdio.h>

#include "embed/format.h"
#include "sample_profile.h"
#include "test.h"

#define BUFFER(name) struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY }
#define PROFILE(name) struct profile name CLEANUP(profile__exit) = {}
#define OPENING "<metadata id=\"flame-profile\">"

static void load(const char *path, struct outbuf *out)
{
	FILE *file = fopen(path, "r");

	CU_ASSERT_PTR_NOT_NULL_FATAL(file);
	for (int c; (c = getc(file)) != EOF;)
		outbuf__putc(out, (char)c);
	fclose(file);
}

/* Whether @svg is refused with @code, and with @words in the message. */
static bool refused(const struct outbuf *svg, int code, const char *words)
{
	struct error error = {};
	PROFILE(profile);

	profile__init(&profile);
	return embed__read(svg->data, svg->length, &profile, &error) == code &&
	       strstr(error.message, words);
}

static bool reads_as(const struct outbuf *svg, const struct profile *expected)
{
	struct error error;
	PROFILE(profile);

	profile__init(&profile);
	return !embed__read(svg->data, svg->length, &profile, &error) &&
	       sample_profile__equal(&profile, expected);
}

TEST(what_is_written_is_read_back_whole)
{
	for (u32 seed = 0; seed < 300; seed++) {
		PROFILE(profile);
		BUFFER(svg);
		BUFFER(again);

		sample_profile__fill(&profile, seed, seed % 100 == 99 ? 30000 : seed);
		CU_ASSERT_EQUAL(embed__write(&profile, &svg), 0);
		CU_ASSERT(reads_as(&svg, &profile));
		embed__write(&profile, &again);
		CU_ASSERT_STRING_EQUAL(outbuf__string(&svg), outbuf__string(&again));
	}
}

TEST(an_empty_profile_is_read_back)
{
	PROFILE(profile);
	BUFFER(svg);

	profile__init(&profile);
	CU_ASSERT_EQUAL(embed__write(&profile, &svg), 0);
	CU_ASSERT(reads_as(&svg, &profile));
}

/* A line for each column, as in embedded-v1.txt. */
static void dump(const struct profile *profile, struct outbuf *out)
{
	outbuf__printf(out, "timeline.shift %u\ntimeline.untimed %d\nstrings",
		       profile->timeline.shift, profile->timeline.untimed);
	array__for_each(string, &profile->strings) {
		outbuf__puts(out, " x");
		for (u32 i = 0; i < string->length; i++)
			outbuf__printf(out, "%02x", (u8)string->text[i]);
	}
	for (const struct embed_table *table = embed_tables; table < embed_tables + NR_TABLES;
	     table++) {
		const struct array *rows = embed_table__rows(table, profile);

		if (table->optional && !rows->nr)
			continue;
		embed_table__for_each_column(column, table) {
			outbuf__printf(out, "\n%s.%s", table->name, column->name);
			for (size_t i = 0; i < rows->nr; i++) {
				const void *cell = rows->at + i * table->row_size + column->offset;

				outbuf__putc(out, ' ');
				outbuf__decimal(out, column->type < COLUMN_WIDE ? *(u32 *)cell :
										  *(u64 *)cell);
			}
		}
	}
	outbuf__putc(out, '\n');
}

TEST(the_sample_of_version_1_opens_whole)
{
	struct error error;
	PROFILE(profile);
	BUFFER(svg);
	BUFFER(expected);
	BUFFER(found);

	load("tests/fixtures/embedded-v1.svg", &svg);
	load("tests/fixtures/embedded-v1.txt", &expected);
	profile__init(&profile);
	CU_ASSERT_EQUAL_FATAL(embed__read(svg.data, svg.length, &profile, &error), 0);
	dump(&profile, &found);
	CU_ASSERT_STRING_EQUAL(outbuf__string(&found), outbuf__string(&expected));
}

TEST(an_svg_is_read_as_editors_and_mailers_save_it)
{
	PROFILE(profile);
	BUFFER(clean);
	BUFFER(saved);

	sample_profile__fill(&profile, 1, 100);
	embed__write(&profile, &clean);
	outbuf__puts(&saved, "\xef\xbb\xbf<svg>\r\n<metadata id=\"rdf\">flame-profile</metadata>"
			     "<metadata\r\n\tclass=\"x\" id='flame-profile' >");

	const char *at = outbuf__string(&clean) + strlen(OPENING);

	for (u32 column = 1; *at != '<'; at++, column++) {
		outbuf__putc(&saved, *at);
		if (column % 37 == 0)
			outbuf__puts(&saved, column % 2 ? " \r\n\t" : "<!-- a < b -->");
	}
	outbuf__puts(&saved, "</metadata\r\n></svg>\r\n");
	CU_ASSERT(reads_as(&saved, &profile));
}

TEST(any_cut_or_changed_character_is_refused_or_harmless)
{
	PROFILE(profile);
	BUFFER(svg);

	sample_profile__fill(&profile, 2, 8);
	embed__write(&profile, &svg);
	for (size_t at = strlen(OPENING); at < svg.length - strlen("/metadata>\n"); at++) {
		struct outbuf cut = { .data = svg.data, .length = at };
		char was = svg.data[at];

		CU_ASSERT(refused(&cut, -EINVAL, "damaged (cut short)"));
		svg.data[at] = was == 'B' ? 'C' : 'B';
		CU_ASSERT(refused(&svg, -EINVAL, "damaged") || refused(&svg, -ENOTSUP, "version") ||
			  refused(&svg, -EFBIG, "limit") || reads_as(&svg, &profile));
		svg.data[at] = was;
	}
}

static bool header_refused(const char *header, int code, const char *words)
{
	char text[32];
	BUFFER(svg);

	b64_ntop((const u8 *)header, sizeof(struct embed_header), text, sizeof(text));
	outbuf__printf(&svg, OPENING "%s</metadata>", text);
	return refused(&svg, code, words);
}

TEST(a_newer_version_a_bomb_and_a_plain_picture_are_named)
{
	BUFFER(svg);

	CU_ASSERT(header_refused("FLAM\2\0\0\0\0\0\0\0", -ENOTSUP, "format version 2"));
	CU_ASSERT(header_refused("FLAM\1\0\0\0\1\0\0\4", -EFBIG, "the limit"));
	CU_ASSERT(header_refused("FLAM\1\0\0\0\0\0\0\4", -EINVAL, "compressed data"));
	CU_ASSERT(header_refused("FLAN\1\0\0\0\0\0\0\0", -EINVAL, "header"));
	CU_ASSERT(refused(&svg, -ENOENT, "no profile"));
	outbuf__puts(&svg, "<svg><metadata id=\"rdf\"/></svg>");
	CU_ASSERT(refused(&svg, -ENOENT, "no profile"));
}

/* Appends the sections that are spelled "tag:hex tag:hex". */
static void add_sections(char *text, struct outbuf *out)
{
	for (char *word; (word = strsep(&text, " "));) {
		if (!*word)
			continue;
		outbuf__varint(out, strtoul(word, &word, 10));
		outbuf__varint(out, strlen(++word) / 2);
		for (; *word; word += 2)
			outbuf__putc(out, (char)strtoul((char[]){ word[0], word[1], 0 }, NULL, 16));
	}
}

TEST(the_shared_cases_are_judged_as_listed)
{
	size_t base = 0;
	BUFFER(cases);
	BUFFER(bytes);

	load("tests/fixtures/embedded-cases.txt", &cases);
	for (u32 tag = 16; tag < 256; tag++) {
		outbuf__varint(&bytes, tag);
		outbuf__write(&bytes, "\3\1\0\0", 4);
	}
	for (char *line, *rest = (char *)outbuf__string(&cases); *(line = strsep(&rest, "\n"));) {
		struct error error = { "ok" };
		PROFILE(profile);

		if (*line == '#')
			continue;

		const char *name = strsep(&line, "|");
		char *expected = strsep(&line, "|") + 1;

		expected[strlen(expected) - 1] = '\0';
		add_sections(line, &bytes);
		profile__init(&profile);
		embed__read_sections((u8 *)bytes.data, bytes.length, EMBED_FREE_ITEMS, &profile,
				     &error);
		if (!strstr(error.message, expected))
			fprintf(stderr, "%s: %s\n", name, error.message);
		CU_ASSERT_PTR_NOT_NULL(strstr(error.message, expected));
		bytes.length = base = base ?: bytes.length;
	}
	CU_ASSERT(base > 0);
}

TEST(what_a_reader_would_refuse_is_not_written)
{
	PROFILE(profile);
	BUFFER(svg);

	profile__init(&profile);
	profile.timeline.budget = 10;
	profile__event(&profile, "", MEASURE_PERIOD, "samples", 0);
	profile__add(&profile, (struct total){ .count = 2 });
	timeline__add(&profile, (struct timeline_entry){ .time = 2, .count = 1 });
	timeline__add(&profile, (struct timeline_entry){ .time = 1, .count = 1 });
	CU_ASSERT_EQUAL(embed__write(&profile, &svg), -EINVAL);
	timeline__sort(&profile.timeline);
	profile__location(&profile, (struct location){ .offset = 1 });
	CU_ASSERT_EQUAL(embed__write(&profile, &svg), -EINVAL);
	CU_ASSERT_EQUAL(svg.length, 0);
}

TEST(work_that_no_stack_shows_is_limited_too)
{
	PROFILE(profile);
	struct error error;
	u64 before, after;

	profile__init(&profile);
	for (frame_id outer = 0; outer < 100; outer++)
		profile__frame(&profile, (struct frame){ .outer = outer, .inlined = 1 });
	CU_ASSERT_EQUAL(embed__check(&profile, &before, &error), 0);
	profile__location(&profile, (struct location){ .frame = 100 });
	CU_ASSERT_EQUAL(embed__check(&profile, &after, &error), 0);
	CU_ASSERT_EQUAL(after - before, 100);

	pair_list *lists[] = { &profile.facts, &profile.settings };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		array__resize(lists[i], EMBED_MAX_PAIRS + 1);
		CU_ASSERT_EQUAL(embed__check(&profile, &after, &error), -EINVAL);
		lists[i]->nr--;
		CU_ASSERT_EQUAL(embed__check(&profile, &after, &error), 0);
	}
}

TEST(a_profile_that_packs_like_a_bomb_is_still_read_back)
{
	PROFILE(profile);
	BUFFER(svg);

	profile__init(&profile);

	location_id location = profile__named_location(&profile, "recurse", IMAGE_USER, false);

	for (u32 i = 0; i < EMBED_FREE_ITEMS + 500000; i++)
		array__push(&profile.stacks, (struct stack){ i, location });
	CU_ASSERT_EQUAL(embed__write(&profile, &svg), 0);
	CU_ASSERT(reads_as(&svg, &profile));
}

TEST(a_node_takes_under_ten_bytes_of_the_svg)
{
	u64 seed = 1;
	PROFILE(profile);
	BUFFER(svg);

	sample_profile__fill(&profile, seed, 5000);
	embed__write(&profile, &svg);

	size_t names = svg.length, nodes = profile.stacks.nr + 800000;

	/* Each new stack has three frames of its own, and a period of its own. */
	for (stack_id stack = 0; profile.stacks.nr < nodes;) {
		stack = test__random(&seed, profile.stacks.nr);
		for (int i = 0; i < 3; i++)
			stack = profile__stack(&profile, stack,
					       1 + test__random(&seed, profile.locations.nr - 1));
		profile__add(&profile, (struct total){ stack, test__random(&seed, 16), 0, 0, 1,
						       test__random(&seed, 1 << 24) });
	}
	svg.length = 0;
	CU_ASSERT_EQUAL(embed__write(&profile, &svg), 0);
	CU_ASSERT(svg.length - names < 10 * 800000UL);
	CU_ASSERT_PTR_NOT_NULL(strstr(outbuf__string(&svg), "<!---->"));
	CU_ASSERT(reads_as(&svg, &profile));
}
