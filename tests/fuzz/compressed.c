// SPDX-License-Identifier: GPL-2.0-only
/* gzip and zstd. The input is tried behind the header of each, so that few tries are wasted. */
#include "reader.h"

static void try_behind(const char *header, size_t header_size, const u8 *data, size_t size)
{
	struct outbuf file CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__write(&file, header, header_size);
	outbuf__write(&file, data, size);
	fuzz_reader((const u8 *)file.data, file.length, folded_text__read);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	try_behind("\x1f\x8b\x08\0\0\0\0\0\0\3", 10, data, size);
	try_behind("\x28\xb5\x2f\xfd", 4, data, size);
	return 0;
}
