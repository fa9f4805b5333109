/* SPDX-License-Identifier: GPL-2.0-only */
/* One column of a table as varints, in both directions. */
#ifndef FLAME_EMBED_COLUMN_H
#define FLAME_EMBED_COLUMN_H

#include "base/outbuf.h"
#include "embed/format.h"

/* Bytes yet to be read. A read past the end gives 0 and sets ->failed, which sticks. */
struct byte_cursor {
	const u8 *at, *end;
	bool failed;
};

u64 byte_cursor__varint(struct byte_cursor *cursor);

/* Appends a parameter and the values. Returns 0, -ENOMEM, or -EINVAL for a time that falls. */
int column__write(const struct profile *profile, const struct embed_table *table,
		  const struct embed_column *column, struct outbuf *out);

/* Fills that column of the rows that @profile has. Returns whether @cursor held just that. */
bool column__read(struct profile *profile, const struct embed_table *table,
		  const struct embed_column *column, struct byte_cursor cursor);

#endif
