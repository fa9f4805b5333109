// SPDX-License-Identifier: GPL-2.0-only
#include "embed/embed.h"

#include <endian.h>
#include <resolv.h>
#include <sys/param.h>
#include <zlib.h>

#include "embed/column.h"

struct reader {
	struct byte_cursor sections[NR_TAGS]; /* a missing one is empty, so reading it fails */
	u64 items_left;
	struct profile *profile;
	struct error *error;
};

static int too_big(struct error *error)
{
	return error__set(
		error, -EFBIG,
		"the embedded profile would unpack to more than the limit for a file of its size");
}

static int find_sections(struct reader *reader, struct byte_cursor all)
{
	while (all.at < all.end) {
		u64 tag = byte_cursor__varint(&all);
		u64 length = byte_cursor__varint(&all);

		if (all.failed || length > (size_t)(all.end - all.at))
			return embed__damaged(reader->error, "sections");
		if (tag < ARRAY_SIZE(reader->sections))
			reader->sections[tag] = (struct byte_cursor){ all.at, all.at + length, 0 };
		all.at += length;
	}
	return 0;
}

/* Reads the number of rows at the start of a section, and charges for them. */
static int read_rows(struct reader *reader, struct byte_cursor *cursor)
{
	u64 rows = byte_cursor__varint(cursor);

	if (rows > reader->items_left)
		return too_big(reader->error);
	reader->items_left -= rows;
	return (int)rows;
}

static int read_strings(struct reader *reader)
{
	struct byte_cursor cursor = reader->sections[TAG_STRINGS];
	int rows = read_rows(reader, &cursor);

	if (rows < 0)
		return rows;
	for (int row = 1; row <= rows; row++) {
		const u8 *end = memchr(cursor.at, 0, cursor.end - cursor.at);

		if (!end)
			return embed__damaged(reader->error, "strings");

		int id = string_pool__add_bytes(&reader->profile->strings, (const char *)cursor.at,
						end - cursor.at);

		if (id != row)
			return id < 0 ? id : embed__damaged(reader->error, "strings");
		cursor.at = end + 1;
	}
	return cursor.failed || cursor.at != cursor.end ? embed__damaged(reader->error, "strings") :
							  0;
}

static int read_timeline(struct reader *reader)
{
	struct byte_cursor cursor = reader->sections[TAG_TIMELINE];
	u64 shift = byte_cursor__varint(&cursor);

	reader->profile->timeline.shift = MIN(shift, UINT32_MAX);
	reader->profile->timeline.untimed = byte_cursor__varint(&cursor) & TIMELINE_UNTIMED;
	return cursor.failed ? embed__damaged(reader->error, "timeline") : 0;
}

static int read_table(struct reader *reader, const struct embed_table *table)
{
	struct byte_cursor cursor = reader->sections[embed_table__tag(table, table->columns)];

	if (table->optional && !cursor.at)
		return 0;

	int rows = read_rows(reader, &cursor);

	if (rows < 0)
		return rows;
	if (array__set_size(embed_table__rows(table, reader->profile), table->row_size,
			    table->first + rows))
		return -ENOMEM;
	embed_table__for_each_column(column, table) {
		cursor = reader->sections[embed_table__tag(table, column)];
		if (byte_cursor__varint(&cursor) != (u64)rows ||
		    !column__read(reader->profile, table, column, cursor))
			return embed__damaged(reader->error, table->name);
	}
	return 0;
}

int embed__read_sections(const u8 *bytes, size_t size, u64 max_items, struct profile *profile,
			 struct error *error)
{
	struct reader reader = { .items_left = max_items, .profile = profile, .error = error };
	u64 items = 0;
	int err = find_sections(&reader, (struct byte_cursor){ bytes, bytes + size, false });

	err = err ?: read_timeline(&reader) ?: read_strings(&reader);
	for (u32 i = TABLE_STRINGS + 1; !err && i < NR_TABLES; i++)
		err = read_table(&reader, &embed_tables[i]);
	err = err ?: embed__check(profile, &items, error);
	return !err && items > max_items ? too_big(error) : err;
}

int embed__unpack(const u8 *packed, size_t size, struct profile *profile, struct error *error)
{
	struct embed_header header;

	if (size < sizeof(header))
		return embed__damaged(error, "header");
	memcpy(&header, packed, sizeof(header));
	if (memcmp(header.magic, EMBED_MAGIC, sizeof(header.magic)) != 0 || !header.version)
		return embed__damaged(error, "header");
	if (le32toh(header.version) > EMBED_VERSION)
		return error__set(
			error, -ENOTSUP,
			"the embedded profile has format version %u, and this release reads up to %u: use a newer one",
			le32toh(header.version), EMBED_VERSION);

	u64 deflated = size - sizeof(header);
	u64 max_bytes = MIN(EMBED_FREE_BYTES + deflated * EMBED_BYTES_PER_BYTE, EMBED_MAX_BYTES);
	u64 max_items = MIN(EMBED_FREE_ITEMS + deflated * EMBED_ITEMS_PER_BYTE, EMBED_MAX_ITEMS);
	uLong length = le32toh(header.inflated_size), used = deflated;

	if (length > max_bytes)
		return too_big(error);

	u8 *bytes = malloc(length + 1);
	int err = bytes ? uncompress2(bytes, &length, packed + sizeof(header), &used) : Z_MEM_ERROR;

	if (err == Z_MEM_ERROR)
		err = -ENOMEM;
	else if (err != Z_OK || length != le32toh(header.inflated_size) || used != deflated)
		err = embed__damaged(error, "compressed data");
	else
		err = embed__read_sections(bytes, length, max_items, profile, error);
	free(bytes);
	return err;
}

static const char *find(const char *at, const char *end, const char *text)
{
	return memmem(at, end - at, text, strlen(text));
}

/* Where the element's content starts. An editor may have added attributes, or changed quotes. */
static const char *find_element(const char *at, const char *end)
{
	while ((at = find(at, end, "<" EMBED_ELEMENT))) {
		const char *close = find(at, end, ">");

		if (!close)
			break;
		if (find(at, close, "\"" EMBED_ID "\"") || find(at, close, "'" EMBED_ID "'"))
			return close + 1;
		at = close;
	}
	return NULL;
}

/* Copies the text up to the end tag, without comments. Returns whether there is such a tag. */
static bool gather_text(const char *at, const char *end, struct outbuf *text)
{
	for (const char *markup; (markup = find(at, end, "<"));) {
		outbuf__write(text, at, markup - at);
		if (end - markup < 4 || memcmp(markup, "<!--", 4) != 0)
			return end - markup > 1 && markup[1] == '/';
		at = find(markup + 4, end, "-->");
		if (!at)
			break;
		at += strlen("-->");
	}
	return false;
}

int embed__read(const char *svg, size_t size, struct profile *profile, struct error *error)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf packed CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const char *content = size ? find_element(svg, svg + size) : NULL;

	if (!content)
		return error__set(error, -ENOENT, "no profile is embedded in this SVG");
	if (find_element(content, svg + size))
		return error__set(
			error, -EINVAL,
			"several profiles are embedded: to add SVGs up, name each as an input");
	if (!gather_text(content, svg + size, &text))
		return embed__damaged(error, "cut short");
	if (text.length > EMBED_MAX_BYTES / 2 * 3)
		return too_big(error);

	size_t room = text.length / 4 * 3 + 3;

	if (!outbuf__string(&text) || !outbuf__reserve(&packed, room))
		return -ENOMEM;

	int length = b64_pton(text.data, (u8 *)packed.data, room);

	outbuf__exit(&text);
	if (length < 0)
		return embed__damaged(error, "base64");
	return embed__unpack((u8 *)packed.data, length, profile, error);
}
