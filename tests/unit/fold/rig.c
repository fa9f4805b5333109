// SPDX-License-Identifier: GPL-2.0-only
#include "rig.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static struct resolved_address resolve(void *state, u64 address)
{
	struct rig *rig = state;
	bool kernel = address >= KERNEL_CODE;

	rig->nr_asked++;
	if (!kernel && address >> 16 != 0x40)
		return (struct resolved_address){};
	snprintf(rig->symbol, sizeof(rig->symbol), "%c%x", kernel ? 'k' : 'f', (u8)(address >> 8));
	return (struct resolved_address){
		.dso = kernel ? KERNEL_IMAGE : rig->program,
		.offset = kernel ? address : address - 0x400000,
		.symbol = rig->symbol,
		.distance = (u8)address,
		.symbol_end = UINT64_MAX,
	};
}

static const char *comm(void *state UNUSED)
{
	return "app";
}

static void put(struct rig *rig, u32 type, u16 misc, const void *body, size_t size, const void *end,
		size_t end_size)
{
	struct perf_event_header header = { type, misc, sizeof(header) + size + end_size };

	outbuf__write(&rig->recording, &header, sizeof(header));
	outbuf__write(&rig->recording, body, size);
	outbuf__write(&rig->recording, end, end_size);
}

void rig__init(struct rig *rig)
{
	*rig = (struct rig){
		.view.no_inline = true,
		.options = { &rig->view, TIMELINE_DEFAULT_BUDGET,
			     .resolver = { resolve, comm, .state = rig } },
		.recording.fd = OUTBUF_MEMORY,
		.clock = { .type = PERF_TYPE_SOFTWARE,
			   .size = sizeof(rig->clock),
			   .sample_period = 1,
			   .sample_type =
				   PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN,
			   .sample_id_all = 1 },
		.program = "/missing/a",
		.text.fd = OUTBUF_MEMORY,
	};
	rig->switches = rig->clock;
	rig->switches.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	outbuf__write(&rig->recording, (u64[]){ PERF_MAGIC, PIPE_HEADER_SIZE }, PIPE_HEADER_SIZE);
	put(rig, PERF_RECORD_HEADER_ATTR, 0, &rig->clock, sizeof(rig->clock), NULL, 0);
	put(rig, PERF_RECORD_HEADER_ATTR, 0, &rig->switches, sizeof(rig->switches), NULL, 0);
}

void rig__exit(struct rig *rig)
{
	engine__exit(&rig->engine);
	sideband__exit(&rig->sideband);
	session__exit(&rig->session);
	outbuf__exit(&rig->recording);
	outbuf__exit(&rig->text);
}

void rig__record(struct rig *rig, u32 type, u16 misc, u64 time, s32 pid, const void *body,
		 size_t size)
{
	struct {
		s32 pid, tid;
		u64 time;
	} id = { pid, pid, time };

	put(rig, type, misc | PERF_RECORD_MISC_USER, body, size, &id, sizeof(id));
}

void rig__task(struct rig *rig, u32 type, u64 time, s32 pid, s32 parent)
{
	rig__record(rig, type, 0, time, pid, (s32[]){ pid, parent, pid, parent, 0, 0 }, 24);
}

void rig__comm(struct rig *rig, u64 time, s32 pid, const char *name)
{
	struct {
		s32 pid, tid;
		char name[16];
	} body = { pid, pid, "" };

	snprintf(body.name, sizeof(body.name), "%s", name);
	rig__record(rig, PERF_RECORD_COMM, 0, time, pid, &body, sizeof(body));
}

void rig__switch(struct rig *rig, u64 time, s32 pid, bool out)
{
	rig__record(rig, PERF_RECORD_SWITCH, out ? PERF_RECORD_MISC_SWITCH_OUT : 0, time, pid, NULL,
		    0);
}

void rig__start(struct rig *rig)
{
	int fd = memfd_create("recording", MFD_CLOEXEC);
	struct error error;

	CU_ASSERT_EQUAL_FATAL(write(fd, rig->recording.data, rig->recording.length),
			      (ssize_t)rig->recording.length);
	CU_ASSERT_EQUAL_FATAL(session__init_file(&rig->session, fd), 0);
	CU_ASSERT_EQUAL_FATAL(sideband__init(&rig->sideband, &rig->session, NULL,
					     engine_options__sideband(&rig->options)),
			      0);
	CU_ASSERT_EQUAL_FATAL(
		engine__init(&rig->engine, &rig->options, &rig->session, &rig->sideband, &error),
		0);
}

void rig__sample(struct rig *rig, const struct perf_event_attr *attr, u64 time, s32 pid,
		 const u64 *chain, size_t nr)
{
	struct sample sample = {
		.attr = attr,
		.event = attr == &rig->clock ? "cpu-clock" : "context-switches",
		.pid = pid,
		.tid = pid,
		.cpu = -1,
		.cpumode = PERF_RECORD_MISC_USER,
		.time = time,
		.period = 1,
		.chain = chain,
		.nr_chain = nr,
	};

	CU_ASSERT_EQUAL_FATAL(engine__observe(&rig->engine, &sample), 0);
	CU_ASSERT_EQUAL_FATAL(engine__fold(&rig->engine, &sample), 0);
}

static void put_total(struct outbuf *out, const struct profile *profile, const struct total *total)
{
	outbuf__printf(out, "%s %s", profile__text(profile, profile->events.at[total->event].name),
		       profile__text(profile, profile->threads.at[total->thread].name));
	for (stack_id id = total->stack; id; id = profile->stacks.at[id].parent) {
		const struct location *location =
			&profile->locations.at[profile->stacks.at[id].location];
		const struct function *function =
			&profile->functions.at[profile->frames.at[location->frame].function];
		const char *path = profile__text(profile, profile->images.at[location->image].path);

		outbuf__printf(out, " %s", profile__text(profile, function->name));
		if (*path == '/')
			outbuf__printf(out, "@%s", strrchr(path, '/') + 1);
	}
}

const char *rig__describe(struct rig *rig, const struct profile *profile)
{
	struct outbuf *out = &rig->text;

	out->length = 0;
	array__for_each(total, &profile->totals) {
		put_total(out, profile, total);
		outbuf__printf(out, " = %" PRIu64 "/%" PRIu64 "\n", total->weight, total->count);
	}
	array__for_each(entry, &profile->timeline.entries)
		outbuf__printf(out, "%" PRIu64 ":%u:%" PRIu64 "\n", entry->time, entry->total,
			       entry->weight);
	array__for_each(notice, &profile->notices)
		outbuf__printf(out, "%s %" PRIu64 "/%" PRIu64 "\n",
			       profile__text(profile, notice->kind), notice->part, notice->whole);
	return outbuf__string(out);
}
