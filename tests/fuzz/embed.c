// SPDX-License-Identifier: GPL-2.0-only
/*
 * The embedded profile. The input is tried as an SVG, and as inflated sections
 * that replace those of a small valid profile, so that no seeds are needed.
 * What is accepted must survive being merged, written and read again.
 */
#include "embed/embed.h"

#include "embed/format.h"
#include "output/writers.h"
#include "profile/merge.h"

#define MAX_ITEMS 5000

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void add_section(struct outbuf *out, u32 tag, const char *three_bytes)
{
	outbuf__varint(out, tag);
	outbuf__varint(out, 3);
	outbuf__write(out, three_bytes, 3);
}

static void add_valid_sections(struct outbuf *out)
{
	add_section(out, TAG_TIMELINE, "\0\0\0");
	add_section(out, TAG_STRINGS, "\1a\0");
	for (u32 i = 0; i < NR_TABLES; i++) {
		embed_table__for_each_column(column, &embed_tables[i])
			add_section(out, embed_table__tag(&embed_tables[i], column),
				    column->least ? "\1\0\1" : "\1\0\0");
	}
}

static void use(const struct profile *profile)
{
	struct outbuf svg CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct profile copy CLEANUP(profile__exit) = {};
	struct error error;

	if (profile__init(&copy) || embed__write(profile, &svg) ||
	    embed__read(svg.data, svg.length, &copy, &error))
		abort();
	copy.timeline.budget = 4;
	if (profile__merge(&copy, profile, LABEL_FILE, "a"))
		abort();
	annotate__write(&(struct output_job){ .profile = &copy,
					      .view = &(struct view){},
					      .functions = &(pattern_list){} },
			&svg, &error);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct outbuf sections CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct profile whole CLEANUP(profile__exit) = {};
	struct profile inner CLEANUP(profile__exit) = {};
	struct error error;

	if (!profile__init(&whole) && !embed__read((const char *)data, size, &whole, &error))
		use(&whole);
	add_valid_sections(&sections);
	outbuf__write(&sections, data, size);
	if (!profile__init(&inner) &&
	    !embed__read_sections((u8 *)sections.data, sections.length, MAX_ITEMS, &inner, &error))
		use(&inner);
	return 0;
}
