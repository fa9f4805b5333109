// SPDX-License-Identifier: GPL-2.0-only
#include "input/stream.h"

#define ZLIB_CONST

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

/* A pprof file is in gzip already, and may be compressed again with the files around it. */
#define MAX_LAYERS 3

/* D bytes may inflate to FREE_BYTES + D * MAX_RATIO. */
#define FREE_BYTES (256 << 20)
#define MAX_RATIO 256

struct layer {
	struct layer *outer; /* where its bytes come from; NULL for the descriptor */
	ZSTD_DStream *zstd; /* NULL for gzip */
	z_stream gzip;
	bool in_frame; /* the input may not end here */
	struct span waiting; /* in ->buffer */
	char buffer[];
};

void stream__init(struct stream *stream, const struct input *input, struct error *error)
{
	*stream = (struct stream){ .input = input, .error = error, .nr_read = input->start_size };
}

void stream__exit(struct stream *stream)
{
	for (struct layer *layer; (layer = stream->layer); free(layer)) {
		stream->layer = layer->outer;
		ZSTD_freeDStream(layer->zstd);
		inflateEnd(&layer->gzip);
	}
}

static ssize_t read_descriptor(struct stream *stream, char *out)
{
	const struct input *input = stream->input;

	while (input->fd >= 0) {
		stream->interrupted = input->go_on && !input->go_on(input, stream->nr_read);
		if (stream->interrupted)
			break;

		ssize_t size = read(input->fd, out, STREAM_BLOCK);

		if (size >= 0) {
			stream->nr_read += size;
			return size;
		}
		if (errno != EINTR)
			return error__set(stream->error, -errno, "cannot read %s: %s", input->name,
					  strerror(errno));
	}
	return 0;
}

static int cannot_inflate(struct stream *stream, const char *format, const char *cause)
{
	return error__set(stream->error, -EINVAL, "%s is damaged, or not plain %s: %s",
			  stream->input->name, format, cause);
}

/* Both inflate some of what waits in @layer, and return the bytes made or a negative errno. */
static ssize_t inflate_gzip(struct stream *stream, struct layer *layer, char *out)
{
	z_stream *gzip = &layer->gzip;

	gzip->next_in = (const Bytef *)layer->waiting.start;
	gzip->avail_in = span__length(layer->waiting);
	gzip->next_out = (Bytef *)out;
	gzip->avail_out = STREAM_BLOCK;

	int status = inflate(gzip, Z_NO_FLUSH);

	if (status == Z_BUF_ERROR)
		return 0;
	if (status == Z_MEM_ERROR)
		return -ENOMEM;
	if (status != Z_OK && status != Z_STREAM_END)
		return cannot_inflate(stream, "gzip", gzip->msg ?: zError(status));
	layer->waiting.start = (const char *)gzip->next_in;
	layer->in_frame = status == Z_OK;
	/* Files that were joined by cat. */
	if (status == Z_STREAM_END)
		inflateReset(gzip);
	return STREAM_BLOCK - gzip->avail_out;
}

static ssize_t inflate_zstd(struct stream *stream, struct layer *layer, char *out)
{
	ZSTD_inBuffer from = { layer->waiting.start, span__length(layer->waiting), 0 };
	ZSTD_outBuffer to = { out, STREAM_BLOCK, 0 };
	size_t status = ZSTD_decompressStream(layer->zstd, &to, &from);

	if (ZSTD_isError(status))
		return cannot_inflate(stream, "zstd", ZSTD_getErrorName(status));
	layer->waiting.start += from.pos;
	if (from.pos || to.pos)
		layer->in_frame = status;
	return (ssize_t)to.pos;
}

static ssize_t read_layer(struct stream *stream, struct layer *layer, char *out)
{
	if (!layer)
		return read_descriptor(stream, out);
	for (;;) {
		ssize_t size = (layer->zstd ? inflate_zstd : inflate_gzip)(stream, layer, out);

		if (size > 0 &&
		    (stream->nr_inflated += size) > FREE_BYTES + stream->nr_read * MAX_RATIO)
			return error__set(
				stream->error, -EFBIG,
				"%s inflates to more than the limit of 256 MiB and 256 times its size. If you trust it, pipe it through %s",
				stream->input->name, layer->zstd ? "zstdcat" : "zcat");
		if (size)
			return size;
		if (!span__is_empty(layer->waiting))
			continue;
		size = read_layer(stream, layer->outer, layer->buffer);
		if (size <= 0) {
			stream->cut |= layer->in_frame;
			return size;
		}
		layer->waiting = (struct span){ layer->buffer, layer->buffer + size };
	}
}

ssize_t stream__read(struct stream *stream, char *out)
{
	return read_layer(stream, stream->layer, out);
}

int stream__unwrap(struct stream *stream, struct span start)
{
	/* pzstd begins with a frame that is to be skipped. */
	bool is_zstd = span__starts_with(start, "\x28\xb5\x2f\xfd") ||
		       span__starts_with(start, "\x50\x2a\x4d\x18");
	size_t size = span__length(start);

	if (!is_zstd && !span__starts_with(start, "\x1f\x8b"))
		return false;
	if (++stream->nr_layers > MAX_LAYERS)
		return error__set(stream->error, -EFBIG,
				  "%s is compressed more than the limit of %d times",
				  stream->input->name, MAX_LAYERS);

	struct layer *layer = malloc(sizeof(*layer) + size + STREAM_BLOCK);

	if (!layer)
		return -ENOMEM;
	*layer = (struct layer){ .outer = stream->layer,
				 .waiting = { layer->buffer, layer->buffer + size } };
	memcpy(layer->buffer, start.start, size);
	stream->layer = layer;
	if (is_zstd)
		return (layer->zstd = ZSTD_createDStream()) ? true : -ENOMEM;
	return inflateInit2(&layer->gzip, MAX_WBITS + 16) == Z_OK ? true : -ENOMEM;
}
