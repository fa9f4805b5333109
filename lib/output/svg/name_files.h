/* SPDX-License-Identifier: GPL-2.0-only */
/* The two files of flamegraph.pl that say something of frames by name. */
#ifndef FLAME_OUTPUT_NAME_FILES_H
#define FLAME_OUTPUT_NAME_FILES_H

#include "base/error.h"
#include "base/string_pool.h"

#define PALETTE_MAP "palette.map"

enum name_attribute {
	ATTRIBUTE_TITLE,
	ATTRIBUTE_ID,
	ATTRIBUTE_CLASS,
	ATTRIBUTE_HREF,
	ATTRIBUTE_TARGET,
	NR_ATTRIBUTES,
};

struct name_row {
	const char *name; /* pooled, so the pointer is the key */
	const char *attributes[NR_ATTRIBUTES]; /* NULL where not given */
	bool has_color;
	u32 color;
};

/* All zeros is empty. */
struct name_files {
	struct string_pool strings;
	TABLE(struct name_row) rows;
	const char *ignored; /* the first attribute that was unknown or unsafe */
};

void name_files__exit(struct name_files *files);

/* Finds or adds the row, which is valid until the next call. NULL when out of memory. */
struct name_row *name_files__row(struct name_files *files, const char *name);

/* Lines of "NAME<tab>KEY=VALUE<tab>...". */
int name_files__read_attributes(struct name_files *files, const char *path, struct error *error);

/* Lines of "NAME->rgb(R,G,B)". A file that does not exist is an empty one. */
int name_files__read_colors(struct name_files *files, const char *path, struct error *error);

/* Replaces the file whole or not at all. */
int name_files__write_colors(struct name_files *files, const char *path, struct error *error);

#endif
