// SPDX-License-Identifier: GPL-2.0-only
#include "embed/embed.h"

#define ZLIB_CONST
#include <endian.h>
#include <math.h>
#include <resolv.h>
#include <zlib.h>

#include "embed/column.h"

#define DEFLATE_ROOM (1 << 18)
#define SMALL_SECTION 16384
#define NR_PROBES 2048
#define WORTHWHILE_BITS 5.0

/* Lines that fit a mail, in text nodes well under libxml2's limit of 10 MB. */
#define LINE_BYTES 720
#define LINES_PER_NODE 4096

struct writer {
	z_stream zlib;
	struct outbuf section; /* the one being built */
	struct outbuf packed; /* the header and the zlib stream */
	u64 inflated_size;
	bool compresses;
};

struct compression {
	int level, strategy;
};

static const struct compression stored = { Z_NO_COMPRESSION, Z_DEFAULT_STRATEGY };
static const struct compression huffman = { Z_BEST_SPEED, Z_HUFFMAN_ONLY };
static const struct compression matched = { Z_BEST_SPEED, Z_DEFAULT_STRATEGY };

/*
 * zlib takes several times longer over a byte than all the rest of the writer.
 * Long columns have few matches, and some are close to noise: those are stored.
 */
static struct compression column_compression(const struct outbuf *section)
{
	u32 seen[256] = {};
	double bits = 0;

	if (section->length < SMALL_SECTION)
		return matched;
	for (size_t i = 0; i < NR_PROBES; i++)
		seen[(u8)section->data[section->length / (NR_PROBES / 8) * (i / 8) + i % 8]]++;
	for (size_t i = 0; i < ARRAY_SIZE(seen); i++)
		bits += seen[i] ? seen[i] * log2((double)NR_PROBES / seen[i]) : 0;
	return bits < WORTHWHILE_BITS * NR_PROBES ? huffman : stored;
}

static int pack(struct writer *writer, const struct outbuf *bytes, int flush)
{
	z_stream *zlib = &writer->zlib;

	if (bytes->error)
		return bytes->error;
	writer->inflated_size += bytes->length;
	if (writer->inflated_size > EMBED_MAX_BYTES)
		return -EFBIG;
	zlib->next_in = (const u8 *)bytes->data;
	zlib->avail_in = bytes->length;
	do {
		zlib->next_out = (u8 *)outbuf__reserve(&writer->packed, DEFLATE_ROOM);
		if (!zlib->next_out)
			return -ENOMEM;
		zlib->avail_out = DEFLATE_ROOM;
		deflate(zlib, flush);
		writer->packed.length += DEFLATE_ROOM - zlib->avail_out;
	} while (!zlib->avail_out || zlib->avail_in);
	return 0;
}

/* Packs and empties ->section. */
static int end_section(struct writer *writer, u32 tag, struct compression compression)
{
	struct outbuf head CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	if (!writer->compresses)
		compression = stored;
	/* The last section ended its block, so nothing is flushed here. */
	if (deflateParams(&writer->zlib, compression.level, compression.strategy) != Z_OK)
		return -EIO;
	outbuf__varint(&head, tag);
	outbuf__varint(&head, writer->section.length);

	int err = pack(writer, &head, Z_NO_FLUSH) ?: pack(writer, &writer->section, Z_BLOCK);

	writer->section.length = 0;
	return err;
}

static int write_strings(struct writer *writer, const struct string_pool *strings)
{
	outbuf__varint(&writer->section, strings->nr - 1);
	for (u32 i = 1; i < strings->nr; i++)
		outbuf__write(&writer->section, strings->at[i].text, strings->at[i].length + 1);
	return end_section(writer, TAG_STRINGS, matched);
}

static int write_timeline(struct writer *writer, const struct timeline *timeline)
{
	outbuf__varint(&writer->section, timeline->shift);
	outbuf__varint(&writer->section, timeline->untimed ? TIMELINE_UNTIMED : 0);
	return end_section(writer, TAG_TIMELINE, matched);
}

static int write_table(struct writer *writer, const struct profile *profile,
		       const struct embed_table *table)
{
	if (table->optional && !embed_table__rows(table, profile)->nr)
		return 0;
	embed_table__for_each_column(column, table) {
		outbuf__varint(&writer->section,
			       embed_table__rows(table, profile)->nr - table->first);

		int err = column__write(profile, table, column, &writer->section) ?:
				  end_section(writer, embed_table__tag(table, column),
					      column_compression(&writer->section));

		if (err)
			return err;
	}
	return 0;
}

/* A profile so regular that it would pass for a bomb is given the size that excuses it. */
static int write_padding(struct writer *writer, u64 items)
{
	while (items > EMBED_FREE_ITEMS + writer->zlib.total_out * (u64)EMBED_ITEMS_PER_BYTE ||
	       writer->inflated_size >
		       EMBED_FREE_BYTES + writer->zlib.total_out * (u64)EMBED_BYTES_PER_BYTE) {
		for (int i = 0; i < SMALL_SECTION; i++)
			outbuf__putc(&writer->section, 0);

		int err = end_section(writer, TAG_PADDING, stored);

		if (err)
			return err;
	}
	return 0;
}

static int write_packed(struct writer *writer, const struct profile *profile, u64 items)
{
	struct embed_header header = { .version = htole32(EMBED_VERSION) };

	outbuf__write(&writer->packed, &header, sizeof(header));

	int err = write_timeline(writer, &profile->timeline) ?:
			  write_strings(writer, &profile->strings);

	for (u32 i = 0; !err && i < NR_TABLES; i++)
		err = write_table(writer, profile, &embed_tables[i]);
	err = err ?: write_padding(writer, items) ?: pack(writer, &writer->section, Z_FINISH);
	if (err)
		return err;
	memcpy(header.magic, EMBED_MAGIC, sizeof(header.magic));
	header.inflated_size = htole32(writer->inflated_size);
	memcpy(writer->packed.data, &header, sizeof(header));
	return 0;
}

static int write_element(const struct outbuf *packed, struct outbuf *out)
{
	outbuf__puts(out, "<" EMBED_ELEMENT " id=\"" EMBED_ID "\">\n");
	for (size_t done = 0, lines = 1; done < packed->length; done += LINE_BYTES, lines++) {
		size_t left = packed->length - done;
		char line[LINE_BYTES / 3 * 4 + 1];
		int length = b64_ntop((u8 *)packed->data + done,
				      left < LINE_BYTES ? left : LINE_BYTES, line, sizeof(line));

		outbuf__write(out, line, length);
		outbuf__puts(out, lines % LINES_PER_NODE ? "\n" : "<!---->\n");
	}
	outbuf__puts(out, "</" EMBED_ELEMENT ">\n");
	return out->error;
}

int embed__pack(const struct profile *profile, bool compresses, struct outbuf *packed)
{
	struct writer writer = { .section.fd = OUTBUF_MEMORY,
				 .packed.fd = OUTBUF_MEMORY,
				 .compresses = compresses };
	struct error unused;
	u64 items;
	int err = embed__check(profile, &items, &unused);

	if (err)
		return err;
	if (items > EMBED_MAX_ITEMS)
		return -EFBIG;
	if (deflateInit(&writer.zlib, matched.level) != Z_OK)
		return -ENOMEM;
	err = write_packed(&writer, profile, items);
	deflateEnd(&writer.zlib);
	outbuf__exit(&writer.section);
	*packed = writer.packed;
	return err;
}

int embed__write(const struct profile *profile, struct outbuf *out)
{
	struct outbuf packed CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	return embed__pack(profile, true, &packed) ?: write_element(&packed, out);
}
