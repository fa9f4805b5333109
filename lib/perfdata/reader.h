/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads records in the order that they were written, through zstd if need be, in fixed memory. */
#ifndef FLAME_PERFDATA_READER_H
#define FLAME_PERFDATA_READER_H

#include <zstd.h>

#include "perfdata/record.h"

/* A run of records in a file. A directory recording has several. */
struct extent {
	int fd;
	u64 start, end;
};

struct window {
	char *data;
	size_t start, end;
};

struct record_reader {
	const struct extent *extent, *last_extent; /* NULL for a pipe */
	u64 offset; /* of the next byte to fetch */
	int pipe; /* or -1 */
	bool at_end;
	bool swap, knows_order;
	u64 payload; /* how much of it is still to come */
	struct window raw, inflated;
	ZSTD_DStream *inflater;
	ZSTD_inBuffer deflated;
	bool inflater_holds_more;
};

/* @extents stay the caller's. @swap is whether they are in the other byte order. */
void record_reader__init(struct record_reader *reader, const struct extent *extents, u32 nr,
			 bool swap);

/* For @fd, the caller's, from which the 16 bytes of a pipe's header have been read. */
void record_reader__init_pipe(struct record_reader *reader, int fd);

/* Safe on all zeros. */
void record_reader__exit(struct record_reader *reader);

/*
 * Sets all of @record but its time and tid, valid until the next call. Returns 1, 0 at the
 * end, -EBADMSG where the recording is damaged, or -ENOMEM. It never waits for a pipe:
 * -EAGAIN asks for record_reader__fill(). A file's hardware traces are left out.
 */
int record_reader__next(struct record_reader *reader, struct record *record);

/* Reads from the pipe once. Returns 0 or a negative errno. */
int record_reader__fill(struct record_reader *reader);

#endif
