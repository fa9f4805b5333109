/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The tables of a pprof file, which its samples refer to, as rows of a profile. Functions
 * return a negative errno: -EBADMSG for a damaged file, and others with a message.
 */
#ifndef FLAME_INPUT_PPROF_TABLES_H
#define FLAME_INPUT_PPROF_TABLES_H

#include "input/lines.h"
#include "input/pprof/protobuf.h"
#include "profile/pprof_fields.h"

struct pprof_row {
	u64 id; /* the file's, and the key */
	u32 ours; /* the image of a mapping, the name of a function, or a location */
	string_id file; /* of a function */
	u64 bias; /* of a mapping */
};

typedef TABLE(struct pprof_row) pprof_table;

struct pprof_tables {
	struct lines *lines;
	struct profile *profile;
	struct byte_cursor file;
	struct protobuf_numbers header;
	ARRAY(string_id) strings, comments;
	pprof_table mappings, functions, locations;
};

/* Reads them from what waits in @lines. pprof_tables__exit() follows either way. */
int pprof_tables__init(struct pprof_tables *tables, struct lines *lines, struct profile *profile);
void pprof_tables__exit(struct pprof_tables *tables);

static inline int pprof_tables__string(const struct pprof_tables *tables, u64 index)
{
	return index < tables->strings.nr ? (int)tables->strings.at[index] : -EBADMSG;
}

/* The text of a path, a key or a unit; NULL if there is none, or it is too long for one. */
const char *pprof_tables__word(const struct pprof_tables *tables, u64 index);

/* The index of the row with @id. Most files number their rows from 1. */
static inline int pprof_table__find(pprof_table *table, u64 id)
{
	if (likely(id - 1 < table->nr && table->at[id - 1].id == id))
		return (int)id - 1;

	int index = table__find(table, &id, sizeof(id));

	return index == -ENOENT ? -EBADMSG : index;
}

#endif
