// SPDX-License-Identifier: GPL-2.0-only
#include "output/export/gzip.h"

#define PIECE 32768
#define WITH_GZIP_HEADER 16

int gzip__init(struct gzip *gzip, struct outbuf *out)
{
	*gzip = (struct gzip){ .plain.fd = OUTBUF_MEMORY, .out = out };
	if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, 8,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		return -ENOMEM;
	return 0;
}

static int compress_plain(struct gzip *gzip, int flush)
{
	z_stream *stream = &gzip->stream;

	stream->next_in = (Bytef *)gzip->plain.data;
	stream->avail_in = gzip->plain.length;
	do {
		stream->next_out = (Bytef *)outbuf__reserve(gzip->out, PIECE);
		stream->avail_out = PIECE;
		if (!stream->next_out)
			return gzip->out->error;
		deflate(stream, flush);
		gzip->out->length += PIECE - stream->avail_out;
	} while (!stream->avail_out);
	gzip->plain.length = 0;
	return gzip->plain.error;
}

int gzip__drain(struct gzip *gzip)
{
	return gzip->plain.length < PIECE ? gzip->plain.error : compress_plain(gzip, Z_NO_FLUSH);
}

int gzip__finish(struct gzip *gzip)
{
	return compress_plain(gzip, Z_FINISH);
}

void gzip__exit(struct gzip *gzip)
{
	deflateEnd(&gzip->stream);
	outbuf__exit(&gzip->plain);
}
