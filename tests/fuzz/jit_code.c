// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as a perf map and as a jitdump: what is found covers the address, and has a name. */
#include "symbols/jit_code.h"
#include "base/jit_name.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void read_name(const char *symbol)
{
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct jit_source source;

	for (const char *rest = symbol; rest;) {
		rest = jit_name__read(rest, &name, &source);
		if (source.file_length > strlen(symbol))
			abort();
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct byte_range map = { data, data + size }, dump = map;
	struct jit_code code CLEANUP(jit_code__exit) = {};
	u64 skip = 0;

	jit_code__read_map(&code, &map, 0);
	jit_code__read_dump(&code, &dump, true, &skip);
	array__for_each(piece, &code) {
		const struct jit_piece *found =
			jit_code__find(&code, piece->start, UINT64_MAX, NULL);

		if (!found || found < piece || piece->start - found->start >= found->size)
			abort();
		read_name(jit_code__name(&code, piece));
	}
	return 0;
}
