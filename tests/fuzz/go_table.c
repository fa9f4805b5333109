// SPDX-License-Identifier: GPL-2.0-only
/*
 * Any bytes as Go's table. A real program is too large to start from, so they are cut into its
 * parts here.
 */
#include "symbols/go_names.h"
#include "unwind/go_caller.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct byte_range all = { data, data + size };
	u64 flags = byte_range__number(&all, 1, false);
	struct go_table table = {
		.nr_functions = 1 + (flags >> 4),
		.big_endian = flags & 1,
		.before_1_20 = flags & 2,
		.quantum = flags & 4 ? 4 : 1,
	};
	struct hit hits[64] = {};
	struct hit_batch batch = { .hits = hits, .nr_hits = ARRAY_SIZE(hits) };
	struct symbol_table symbols CLEANUP(symbol_table__exit) = {};
	s64 quota = 1 << 20;

	table.code = table.names = table.unit_files = table.files = table.values = all;
	table.functions = table.function_data = all;
	for (u32 i = 0; i < ARRAY_SIZE(hits); i++) {
		hits[i].address = 3ULL * i;
		go_table__skipped_caller(&table, hits[i].address, flags + i);
	}
	work_quota__init(&batch.quota, &quota);
	if (string_pool__add(&batch.strings, "") || symbol_table__add_go(&symbols, &table) ||
	    hit_batch__read_go(&batch, &table, true, true))
		abort();
	for (u32 i = 0; i < ARRAY_SIZE(hits); i++) {
		if (hits[i].scope >= batch.scopes.nr || hits[i].file >= batch.strings.nr)
			abort();
	}
	string_pool__exit(&batch.strings);
	array__exit(&batch.scopes);
	return 0;
}
