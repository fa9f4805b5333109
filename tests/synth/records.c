// SPDX-License-Identifier: GPL-2.0-only
/* Every record but the sample. */
#include <sys/mman.h>

#include "synth.h"

#define RECORD_CALLCHAIN_DEFERRED 22

/* Writes @record as far as its @member of variable length. */
#define put_until(out, record, member) \
	outbuf__write(out, &(record), offsetof(typeof(record), member))

struct draft {
	struct outbuf bytes;
	u32 type;
	u16 misc;
};

static void put_comm(struct draft *draft, struct line *line)
{
	struct perf_record_comm record = { 0 };

	SET(record.pid, synth.pid);
	SET(record.tid, synth.tid);
	put_until(&draft->bytes, record, comm);
	put_padded(&draft->bytes, line__text(line, "name", ""));
	if (line__number(line, "exec", 0))
		draft->misc = PERF_RECORD_MISC_COMM_EXEC;
}

static void put_task(struct draft *draft, struct line *line)
{
	struct perf_record_fork record = { 0 };
	u32 ppid = line__number(line, "ppid", synth.pid);

	SET(record.pid, synth.pid);
	SET(record.tid, synth.tid);
	SET(record.ppid, ppid);
	SET(record.ptid, line__number(line, "ptid", ppid));
	SET(record.time, synth.time);
	outbuf__write(&draft->bytes, &record, sizeof(record));
}

static void put_mmap(struct draft *draft, struct line *line)
{
	bool kernel = line__number(line, "kernel", 0);
	const char *id = line__text(line, "id", NULL);
	struct perf_record_mmap2 record = { 0 };

	draft->misc = kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	SET(record.pid, kernel ? UINT32_MAX : synth.pid);
	SET(record.tid, kernel ? 0 : synth.tid);
	SET(record.start, line__number(line, "start", 0));
	SET(record.len, line__number(line, "size", 0x100000));
	SET(record.pgoff, line__number(line, "offset", 0));
	/* perf swaps neither of these. */
	record.prot = PROT_READ | PROT_EXEC;
	record.flags = MAP_PRIVATE;
	if (id) {
		put_hex(&draft->bytes, id);
		if (draft->type != PERF_RECORD_MMAP2 ||
		    draft->bytes.length > sizeof(record.build_id))
			die("only mmap2 has a build id, of at most 20 bytes");
		record.build_id_size = draft->bytes.length;
		memcpy(record.build_id, draft->bytes.data, record.build_id_size);
		draft->bytes.length = 0;
		draft->misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
	}
	if (draft->type == PERF_RECORD_MMAP2)
		put_until(&draft->bytes, record, filename);
	else
		outbuf__write(&draft->bytes, &record, offsetof(struct perf_record_mmap, filename));
	put_padded(&draft->bytes, line__text(line, "path", "//anon"));
}

static void put_ksymbol(struct draft *draft, struct line *line)
{
	struct perf_record_ksymbol record = { 0 };

	SET(record.addr, line__number(line, "start", 0));
	SET(record.len, line__number(line, "size", 0x100));
	SET(record.ksym_type, PERF_RECORD_KSYMBOL_TYPE_BPF);
	if (line__number(line, "unregister", 0))
		SET(record.flags, PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER);
	put_until(&draft->bytes, record, name);
	put_padded(&draft->bytes, line__text(line, "name", ""));
}

static void put_lost(struct draft *draft, struct line *line)
{
	struct perf_record_lost record = { 0 };

	SET(record.id, synth.event->id);
	SET(record.lost, line__number(line, "count", 1));
	outbuf__write(&draft->bytes, &record, sizeof(record));
}

static void put_lost_samples(struct draft *draft, struct line *line)
{
	struct perf_record_lost_samples record = { 0 };

	SET(record.lost, line__number(line, "count", 1));
	outbuf__write(&draft->bytes, &record, sizeof(record));
}

static void put_throttle(struct draft *draft, struct line *line UNUSED)
{
	struct perf_record_throttle record = { 0 };

	SET(record.time, synth.time);
	SET(record.id, synth.event->id);
	SET(record.stream_id, synth.event->id + 1000 * (u64)synth.cpu);
	outbuf__write(&draft->bytes, &record, sizeof(record));
}

static void put_switch(struct draft *draft, struct line *line)
{
	struct perf_record_switch record = { 0 };
	u32 other = line__number(line, "other", 0);

	if (line__number(line, "out", 0))
		draft->misc |= PERF_RECORD_MISC_SWITCH_OUT;
	if (line__number(line, "preempt", 0))
		draft->misc |= PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
	if (!line__list(line, "other")) {
		put_until(&draft->bytes, record, next_prev_pid);
		return;
	}
	draft->type = PERF_RECORD_SWITCH_CPU_WIDE;
	SET(record.next_prev_pid, other);
	SET(record.next_prev_tid, line__number(line, "other-tid", other));
	outbuf__write(&draft->bytes, &record, sizeof(record));
}

static void put_deferred(struct draft *draft, struct line *line)
{
	char *list = line__list(line, "chain"), *address;
	u64 nr = !!list;

	for (const char *at = list; at && *at; at++)
		nr += *at == ',';
	draft->misc = PERF_RECORD_MISC_USER;
	put_zeros(&draft->bytes, sizeof(struct perf_event_header));
	put_number(&draft->bytes, line__number(line, "cookie", 0), 8);
	put_number(&draft->bytes, nr, 8);
	while ((address = list__next(&list)))
		put_number(&draft->bytes, parse_number(address), 8);
}

static const struct {
	const char *command;
	u32 type;
	void (*put)(struct draft *draft, struct line *line);
} kinds[] = {
	{ "comm", PERF_RECORD_COMM, put_comm },
	{ "fork", PERF_RECORD_FORK, put_task },
	{ "exit", PERF_RECORD_EXIT, put_task },
	{ "mmap", PERF_RECORD_MMAP, put_mmap },
	{ "mmap2", PERF_RECORD_MMAP2, put_mmap },
	{ "ksymbol", PERF_RECORD_KSYMBOL, put_ksymbol },
	{ "lost", PERF_RECORD_LOST, put_lost },
	{ "lost-samples", PERF_RECORD_LOST_SAMPLES, put_lost_samples },
	{ "throttle", PERF_RECORD_THROTTLE, put_throttle },
	{ "unthrottle", PERF_RECORD_UNTHROTTLE, put_throttle },
	{ "switch", PERF_RECORD_SWITCH, put_switch },
	{ "deferred", RECORD_CALLCHAIN_DEFERRED, put_deferred },
};

static void put_sample_id(struct outbuf *out)
{
	u64 type = synth.event->attr.sample_type;

	if (type & PERF_SAMPLE_TID) {
		put_number(out, synth.pid, 4);
		put_number(out, synth.tid, 4);
	}
	if (type & PERF_SAMPLE_TIME)
		put_number(out, synth.time, 8);
	if (type & PERF_SAMPLE_CPU) {
		put_number(out, synth.cpu, 4);
		put_zeros(out, 4);
	}
	if (type & PERF_SAMPLE_IDENTIFIER)
		put_number(out, synth.event->id, 8);
}

void record__write_round(void)
{
	struct outbuf out = { .fd = OUTBUF_MEMORY };

	put_zeros(&out, sizeof(struct perf_event_header));
	set_header(&out, 0, PERF_RECORD_FINISHED_ROUND, 0);
	file__write(&out);
	outbuf__exit(&out);
}

bool record__write(struct line *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct draft draft = { .bytes.fd = OUTBUF_MEMORY, .type = kinds[i].type };

		if (strcmp(line->command, kinds[i].command) != 0)
			continue;
		kinds[i].put(&draft, line);
		put_sample_id(&draft.bytes);
		set_header(&draft.bytes, 0, draft.type, draft.misc);
		file__write(&draft.bytes);
		outbuf__exit(&draft.bytes);
		return true;
	}
	return false;
}
