/* SPDX-License-Identifier: GPL-2.0-only */
/* The bytes of an input, inflated if they are in gzip or zstd. */
#ifndef FLAME_INPUT_STREAM_H
#define FLAME_INPUT_STREAM_H

#include <sys/types.h>

#include "input/input.h"
#include "input/span.h"

#define STREAM_BLOCK (128 << 10)

struct stream {
	const struct input *input;
	struct error *error;
	struct layer *layer; /* the innermost compression; NULL if there is none */
	u32 nr_layers;
	u64 nr_read, nr_inflated; /* bytes */

	/* Why the end came early. */
	bool interrupted; /* ->go_on() said so */
	bool cut; /* in the middle of compressed data */
};

/* The stream begins after @input->start. */
void stream__init(struct stream *stream, const struct input *input, struct error *error);
void stream__exit(struct stream *stream);

/* Reads up to STREAM_BLOCK bytes. Returns how many, 0 at the end, or a negative errno. */
ssize_t stream__read(struct stream *stream, char *out);

/*
 * If @start, which is all that has been read, is compressed, the stream begins again with what
 * that inflates to. Returns whether it does, or a negative errno.
 */
int stream__unwrap(struct stream *stream, struct span start);

#endif
