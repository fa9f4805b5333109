// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sample's register and stack block. The input chooses a layout; the record is
 * sound as far as perf's pointers reach, and the input's bytes from there on.
 */
#include <stdlib.h>

#include "perfdata/sample_record.h"
#include "perfdata/user_state.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void unwind(const struct user_state *state)
{
	static const char *const machines[] = { "x86_64", "aarch64", "riscv64" };
	const struct unwind_rule *rule = unwind_table__rule(NULL, 0);

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		const struct unwind_arch *arch = unwind_arch__find(machines[i], state->abi32);
		struct unwind_cursor cursor;

		if (!arch || !unwind_cursor__init(&cursor, arch, &state->sample))
			continue;
		unwind__leaf_caller(arch, &state->sample, rule);
		while (unwind_cursor__step(&cursor, rule) == UNWIND_MORE)
			;
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct bytes in = { .at = (const char *)data, .end = (const char *)data + size };
	struct perf_event_attr attr = {};
	struct sample sample = {};

	attr.sample_type = bytes__u32(&in) | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER;
	attr.branch_sample_type = bytes__u32(&in);
	attr.sample_regs_user = bytes__u64(&in);
	attr.read_format = bytes__u16(&in);
	sample.raw_size = bytes__u16(&in);
	sample.nr_branches = bytes__u16(&in);
	sample.nr_chain = bytes__u16(&in) % 8;

	u64 members = bytes__u16(&in) % 4 + 1, format = attr.read_format;
	size_t words = 1 + __builtin_popcountll(attr.sample_type & SAMPLE_FIXED_FIELDS),
	       group = words;
	size_t times = __builtin_popcountll(format & 3),
	       value = 1 + __builtin_popcountll(format & 0x14);
	bool has_group = attr.sample_type & PERF_SAMPLE_READ && format & PERF_FORMAT_GROUP;

	if (attr.sample_type & PERF_SAMPLE_READ)
		words += times + (has_group ? 1 + members * value : value);

	size_t known = (words + 1 + sample.nr_chain) * 8, total = known + bytes__left(&in);
	u64 *record =
		total <= UINT16_MAX && user_state__is_readable(&attr) ? calloc(total, 1) : NULL;
	struct user_state state;

	if (!record)
		return 0;
	*(struct perf_event_header *)record =
		(struct perf_event_header){ PERF_RECORD_SAMPLE, 0, total };
	if (has_group)
		record[group] = members;
	record[words] = sample.nr_chain;
	sample.chain = &record[words + 1];
	if (bytes__left(&in))
		memcpy((char *)record + known, in.at, bytes__left(&in));
	if (!user_state__read(&state, &attr, &sample))
		unwind(&state);
	free(record);
	return 0;
}
