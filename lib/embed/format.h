/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the writer and the reader agree on: sections, limits and invariants.
 * Released files depend on every number here, and so does lib/viewer/data/decode.js.
 */
#ifndef FLAME_EMBED_FORMAT_H
#define FLAME_EMBED_FORMAT_H

#include "base/error.h"
#include "profile/profile.h"

#define EMBED_ELEMENT "metadata"
#define EMBED_ID "flame-profile"
#define EMBED_MAGIC "FLAM"
#define EMBED_VERSION 1

/* Before the zlib stream. Little-endian. */
struct embed_header {
	char magic[4];
	u32 version;
	u32 inflated_size;
};

/*
 * What a file may ask of a reader grows with its deflated size, so that a small
 * one cannot take gigabytes. An item is a row, or an inlined frame of a stack.
 */
#define EMBED_FREE_BYTES (64ULL << 20)
#define EMBED_BYTES_PER_BYTE 64
#define EMBED_MAX_BYTES (1ULL << 30)
#define EMBED_FREE_ITEMS (4ULL << 20)
#define EMBED_ITEMS_PER_BYTE 8
#define EMBED_MAX_ITEMS (1ULL << 29)
#define EMBED_MAX_LABELS 64
#define EMBED_MAX_PAIRS 1024 /* facts, and settings: they are searched one by one */
#define EMBED_MAX_DECIMALS 19

#define TAG_PADDING 0
#define TAG_TIMELINE 1
#define TAG_STRINGS 2
#define TAGS_PER_TABLE 16
#define UNUSED_TAGS 32 /* before the optional tables, which start at 256 */
#define NR_TAGS (NR_TABLES * TAGS_PER_TABLE + UNUSED_TAGS)

#define TIMELINE_UNTIMED 1

enum embed_table_id {
	TABLE_STRINGS,
	TABLE_IMAGES,
	TABLE_FUNCTIONS,
	TABLE_FRAMES,
	TABLE_LOCATIONS,
	TABLE_STACKS,
	TABLE_THREADS,
	TABLE_LABELS,
	TABLE_EVENTS,
	TABLE_TOTALS,
	TABLE_TIMELINE,
	TABLE_FACTS,
	TABLE_SETTINGS,
	TABLE_NOTICES,
	TABLE_LISTINGS,
	TABLE_INSTRUCTIONS,
	TABLE_SOURCE_LINES,
	NR_TABLES,
};

enum column_type {
	COLUMN_NUMBER, /* 32 bits */
	COLUMN_ID, /* 32 bits: a row of ->target; a lower one, if that is its own table */
	COLUMN_WIDE, /* 64 bits */
	COLUMN_TIME, /* 64 bits that never fall */
	COLUMN_WEIGHT, /* 64 bits, after the column of their counts */
};

struct embed_column {
	const char *name;
	u32 offset; /* in a row */
	enum column_type type;
	enum embed_table_id target;
	u32 least, limit; /* for 32 bits; a limit of 0 is none */
};

struct embed_table {
	const char *name;
	u32 offset; /* of the array in struct profile */
	u32 row_size;
	u32 first; /* 1 if row 0 means "none": it is not stored */
	bool optional; /* it is left out when it is empty */
	struct embed_column columns[7]; /* up to one with no name */
};

extern const struct embed_table embed_tables[NR_TABLES];

#define embed_table__for_each_column(column, table) \
	for (const struct embed_column *column = (table)->columns; (column)->name; (column)++)

static inline struct array *embed_table__rows(const struct embed_table *table,
					      const struct profile *profile)
{
	return (struct array *)((char *)profile + table->offset);
}

static inline u32 embed_table__tag(const struct embed_table *table,
				   const struct embed_column *column)
{
	return (table - embed_tables) * TAGS_PER_TABLE + (column - table->columns) +
	       (table->optional ? UNUSED_TAGS : 0);
}

/* Fills @error and returns -EINVAL. */
int embed__damaged(struct error *error, const char *what);

/* Checks all that users of a profile rely on, and counts its items. */
int embed__check(const struct profile *profile, u64 *items, struct error *error);

/* The reader behind the inflation: fills @profile from sections, with up to @max_items. */
int embed__read_sections(const u8 *bytes, size_t size, u64 max_items, struct profile *profile,
			 struct error *error);

#endif
