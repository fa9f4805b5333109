// SPDX-License-Identifier: GPL-2.0-only
#include "perfdata/sample_record.h"

/* Where the parts of a sample begin. */
struct sample_layout {
	const char *chain, *after_chain, *registers, *stack, *after_stack;
	u64 room, filled; /* for the stack, and how much of that holds any */
};

static u64 count(u64 bits)
{
	return __builtin_popcountll(bits);
}

static void skip_array(struct bytes *rest, u64 nr, u64 item_size)
{
	bytes__take(rest, nr <= UINT16_MAX ? nr * item_size : UINT64_MAX);
}

/* Returns whether it has a stack, in a layout that we know. See linux/perf_event.h. */
static bool parse(struct sample_layout *layout, const struct record *record,
		  const struct header *header)
{
	if (record->type != PERF_RECORD_SAMPLE || record->bytes.swap || !header->attrs.nr)
		return false;

	const struct header_attr *event = header__attr_of(header, record);
	u64 type = event->sample_type, format = event->read_format;

	if (likely(!(type & PERF_SAMPLE_STACK_USER)))
		return false;

	u64 branches =
		bytes__u64_at(event->attr, offsetof(struct perf_event_attr, branch_sample_type));
	u64 registers =
		bytes__u64_at(event->attr, offsetof(struct perf_event_attr, sample_regs_user));
	struct bytes rest = record__body(record);

	if (~type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER) || type & ~KNOWN_SAMPLE_BITS ||
	    branches & ~KNOWN_BRANCH_BITS || format & ~KNOWN_FORMAT_BITS)
		return false;
	skip_array(&rest, count(type & SAMPLE_FIXED_FIELDS), 8);
	if (type & PERF_SAMPLE_READ) {
		u64 nr = format & PERF_FORMAT_GROUP ? bytes__u64(&rest) : 1;

		skip_array(&rest,
			   count(format &
				 (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)),
			   8);
		skip_array(&rest, nr, 8 + 8 * count(format & (PERF_FORMAT_ID | FORMAT_LOST)));
	}
	layout->chain = rest.at;
	skip_array(&rest, bytes__u64(&rest), 8);
	layout->after_chain = rest.at;
	if (type & PERF_SAMPLE_RAW)
		skip_array(&rest, bytes__u32(&rest), 1);
	if (type & PERF_SAMPLE_BRANCH_STACK) {
		u64 nr = bytes__u64(&rest);

		skip_array(&rest, count(branches & BRANCH_HW_INDEX), 8);
		skip_array(&rest, nr,
			   sizeof(struct perf_branch_entry) +
				   8 * count(branches & BRANCH_COUNTERS));
	}
	layout->registers = rest.at;

	u64 abi = bytes__u64(&rest);

	skip_array(&rest, abi ? count(registers) : 0, 8);
	layout->stack = rest.at;
	layout->room = bytes__u64(&rest);
	bytes__take(&rest, layout->room);
	layout->filled = layout->room ? bytes__u64(&rest) : 0;
	layout->after_stack = rest.at;
	return !rest.failed && abi <= PERF_SAMPLE_REGS_ABI_64 && layout->filled <= layout->room;
}

static void write_range(struct outbuf *out, const char *start, const char *end)
{
	outbuf__write(out, start, end - start);
}

static void write_word(struct outbuf *out, u64 word)
{
	outbuf__write(out, &word, sizeof(word));
}

static void write_header(struct outbuf *out, const struct record *record, u16 size)
{
	outbuf__write(out, &(struct perf_event_header){ record->type, record->misc, size },
		      sizeof(struct perf_event_header));
}

void record__write_trimmed(const struct record *record, const struct header *header,
			   struct outbuf *out)
{
	struct sample_layout layout;
	/* A word stays unfilled: a dump that fills its room tells of a stack that was cut. */
	u64 room = parse(&layout, record, header) ? layout.filled / 8 * 8 + 8 : 0;

	if (!room || room >= layout.room || layout.room % 8) {
		write_range(out, record->bytes.at, record->bytes.end);
		return;
	}
	write_header(out, record, bytes__left(&record->bytes) - layout.room + room);
	write_range(out, record__body(record).at, layout.stack);
	write_word(out, room);
	outbuf__write(out, layout.stack + 8, room);
	write_word(out, layout.filled);
	write_range(out, layout.after_stack, record->bytes.end);
}

bool record__write_unwound(const struct record *record, const struct header *header,
			   const u64 *chain, u32 nr, struct outbuf *out)
{
	struct sample_layout layout;

	if (!parse(&layout, record, header))
		return false;

	/* It gains the chain and its marker, and keeps a word each for registers and stack. */
	u64 size = bytes__left(&record->bytes) - (layout.after_stack - layout.registers) +
		   (nr + 3ULL) * 8;

	if (size > UINT16_MAX)
		return false;
	write_header(out, record, size);
	write_range(out, record__body(record).at, layout.chain);
	write_word(out, (layout.after_chain - layout.chain) / 8 + nr);
	write_range(out, layout.chain + 8, layout.after_chain);
	write_word(out, PERF_CONTEXT_USER);
	outbuf__write(out, chain, nr * sizeof(*chain));
	write_range(out, layout.after_chain, layout.registers);
	write_word(out, PERF_SAMPLE_REGS_ABI_NONE);
	write_word(out, 0);
	write_range(out, layout.after_stack, record->bytes.end);
	return true;
}
