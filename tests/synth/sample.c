// SPDX-License-Identifier: GPL-2.0-only
/* The "sample" command. A sample is laid out once; a repeat patches its time and its chain. */
#include <stdio.h>

#include "synth.h"

#define CONTEXT_USER_DEFERRED ((u64)-640)
#define DIAL_STRIDE 0x100
#define SAMPLES_PER_ROUND 2000

/* An entry of the chain that steps through @nr addresses. */
struct dial {
	u64 base, nr, position;
	u32 index;
};

static const struct {
	const char *name;
	u64 marker;
	u16 mode;
} contexts[] = {
	{ "k", PERF_CONTEXT_KERNEL, PERF_RECORD_MISC_KERNEL },
	{ "u", PERF_CONTEXT_USER, PERF_RECORD_MISC_USER },
	{ "defer", CONTEXT_USER_DEFERRED, PERF_RECORD_MISC_USER },
	{ "guest", PERF_CONTEXT_GUEST_KERNEL, PERF_RECORD_MISC_GUEST_KERNEL },
	{ "hv", PERF_CONTEXT_HV, PERF_RECORD_MISC_HYPERVISOR },
};

static ARRAY(u64) chain;
static ARRAY(struct dial) dials;
static struct outbuf record = { .fd = OUTBUF_MEMORY };

/* Where in the record they are, or 0. */
static size_t ip_at, time_at, chain_at;

static int find_context(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(contexts); i++)
		if (!strcmp(name, contexts[i].name))
			return (int)i;
	return -1;
}

/* Returns the mode of the chain's first context. */
static u16 parse_chain(char *list)
{
	u16 mode = PERF_RECORD_MISC_USER;
	char *item;

	chain.nr = dials.nr = 0;
	while ((item = list__next(&list))) {
		const char *address = strsep(&item, "*");
		int context = find_context(address);
		struct dial dial = {
			.base = context < 0 ? parse_number(address) : contexts[context].marker,
			.nr = item ? parse_number(item) : 1,
			.index = chain.nr,
		};

		if (context >= 0 && !chain.nr)
			mode = contexts[context].mode;
		if (array__push(&chain, dial.base) < 0 || (item && array__push(&dials, dial) < 0))
			die("out of memory");
	}
	return mode;
}

static u32 leaf_index(void)
{
	return chain.nr && chain.at[0] >= PERF_CONTEXT_MAX;
}

static void put_read(char *list)
{
	const struct event *event = synth.event;

	if (event->members)
		put_number(&record, event->members + 1, 8);
	for (u32 i = 0; i <= event->members; i++) {
		put_number(&record, parse_number(list__next(&list) ?: "0"), 8);
		put_number(&record, event[i].id, 8);
		if (event->attr.read_format & PERF_FORMAT_LOST)
			put_zeros(&record, 8);
	}
}

static void patch(size_t at, u64 value)
{
	value = ordered(value, 8);
	if (at)
		memcpy(record.data + at, &value, sizeof(value));
}

static void put_raw(struct line *line)
{
	struct outbuf raw = { .fd = OUTBUF_MEMORY };

	tracepoint__put_raw(&raw, line);
	put_zeros(&raw, -(raw.length + 4) % 8);
	put_number(&record, raw.length, 4);
	outbuf__write(&record, raw.data, raw.length);
	outbuf__exit(&raw);
}

static void put_branches(char *list)
{
	size_t nr_at = record.length, nr = 0;
	const char *from;

	put_zeros(&record, 8);
	if (synth.event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX)
		put_zeros(&record, 8);
	for (; (from = list__next(&list)); nr++) {
		put_number(&record, parse_number(from), 8);
		put_number(&record, parse_number(list__next(&list) ?: ""), 8);
		put_zeros(&record, 8);
	}
	patch(nr_at, nr);
}

static void put_registers(struct line *line)
{
	char *list = line__list(line, "regs");
	u64 abi = line__number(line, "abi", list ? PERF_SAMPLE_REGS_ABI_64 : 0);

	put_number(&record, abi, 8);
	for (u64 mask = abi ? synth.event->attr.sample_regs_user : 0; mask; mask &= mask - 1)
		put_number(&record, parse_number(list__next(&list) ?: "0"), 8);
}

/* What does not fit the event's dump is cut off, as the kernel does. */
static void put_stack(struct line *line)
{
	const char *hex = line__text(line, "stack", NULL);
	const char *path = line__text(line, "stack-file", NULL);
	size_t size = hex || path ? synth.event->attr.sample_stack_user : 0, start, used;

	put_number(&record, size, 8);
	if (!size)
		return;
	start = record.length;
	if (path) {
		FILE *file = fopen(path, "r");

		if (!file)
			die("%s: %m", path);
		put_zeros(&record, size);
		record.length = start + fread(record.data + start, 1, size, file);
		fclose(file);
	} else {
		put_hex(&record, hex);
	}
	used = record.length - start < size ? record.length - start : size;
	record.length = start + used;
	put_zeros(&record, size - used);
	put_number(&record, used, 8);
}

static void lay_out(struct line *line)
{
	const struct perf_event_attr *attr = &synth.event->attr;
	u16 mode = parse_chain(line__list(line, "chain"));
	int context = find_context(line__text(line, "mode", ""));
	u64 type = attr->sample_type;

	record.length = ip_at = time_at = chain_at = 0;
	put_zeros(&record, sizeof(struct perf_record_sample));
	if (type & PERF_SAMPLE_IDENTIFIER)
		put_number(&record, synth.event->id, 8);
	if (type & PERF_SAMPLE_IP) {
		u64 leaf = leaf_index() < chain.nr ? chain.at[leaf_index()] : 0;

		ip_at = record.length;
		put_number(&record, line__number(line, "ip", leaf), 8);
	}
	if (type & PERF_SAMPLE_TID) {
		put_number(&record, synth.pid, 4);
		put_number(&record, synth.tid, 4);
	}
	if (type & PERF_SAMPLE_TIME) {
		time_at = record.length;
		put_number(&record, synth.time, 8);
	}
	if (type & PERF_SAMPLE_CPU) {
		put_number(&record, synth.cpu, 4);
		put_zeros(&record, 4);
	}
	if (type & PERF_SAMPLE_PERIOD) {
		u64 period = attr->freq ? 1000000000 / attr->sample_freq : attr->sample_period;

		put_number(&record, line__number(line, "period", period), 8);
	}
	if (type & PERF_SAMPLE_READ)
		put_read(line__list(line, "read"));
	if (type & PERF_SAMPLE_CALLCHAIN) {
		put_number(&record, chain.nr, 8);
		chain_at = record.length;
		array__for_each(address, &chain)
			put_number(&record, *address, 8);
	}
	if (type & PERF_SAMPLE_RAW)
		put_raw(line);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		put_branches(line__list(line, "branches"));
	if (type & PERF_SAMPLE_REGS_USER)
		put_registers(line);
	if (type & PERF_SAMPLE_STACK_USER)
		put_stack(line);
	if (type & PERF_SAMPLE_WEIGHT_TYPE)
		put_number(&record, line__number(line, "weight", 0), 8);
	set_header(&record, 0, PERF_RECORD_SAMPLE, context < 0 ? mode : contexts[context].mode);
}

static void advance(void)
{
	synth.time += synth.step;
	patch(time_at, synth.time);
	array__for_each(dial, &dials) {
		dial->position = (dial->position + 1) % dial->nr;

		u64 address = dial->base + dial->position * DIAL_STRIDE;

		if (chain_at)
			patch(chain_at + dial->index * sizeof(u64), address);
		if (dial->index == leaf_index())
			patch(ip_at, address);
		if (dial->position)
			break;
	}
}

void sample__write(struct line *line)
{
	u64 repeat = line__number(line, "repeat", 1);

	if (!line__list(line, "time"))
		synth.time += synth.step;
	lay_out(line);
	for (u64 i = 1; i <= repeat; i++) {
		file__write(&record);
		if (i % SAMPLES_PER_ROUND == 0)
			record__write_round();
		if (i < repeat)
			advance();
	}
}
