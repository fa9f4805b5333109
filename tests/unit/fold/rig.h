/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine with a stand-in for perf: a test writes side-band records, then delivers samples. */
#ifndef FLAME_TESTS_UNIT_FOLD_RIG_H
#define FLAME_TESTS_UNIT_FOLD_RIG_H

#include "../test.h"
#include "fold/engine.h"

#define KERNEL_CODE 0xffffffff81000000

struct rig {
	struct view view;
	struct engine_options options; /* may be changed until rig__start() */
	struct outbuf recording;
	struct perf_event_attr clock, switches;
	struct session session;
	struct sideband sideband;
	struct engine engine;

	/* perf knows the kernel, and this file at 0x400000, with a function every 0x100 bytes. */
	const char *program;
	int nr_asked;
	char symbol[32];
	struct outbuf text;
};

void rig__init(struct rig *rig);
void rig__exit(struct rig *rig);

/* A record with the bytes of @body, of thread @pid. */
void rig__record(struct rig *rig, u32 type, u16 misc, u64 time, s32 pid, const void *body,
		 size_t size);

/* A PERF_RECORD_FORK or PERF_RECORD_EXIT. */
void rig__task(struct rig *rig, u32 type, u64 time, s32 pid, s32 parent);
void rig__comm(struct rig *rig, u64 time, s32 pid, const char *name);
void rig__switch(struct rig *rig, u64 time, s32 pid, bool out);

/* After the last record. */
void rig__start(struct rig *rig);

/* Its period is 1. */
void rig__sample(struct rig *rig, const struct perf_event_attr *attr, u64 time, s32 pid,
		 const u64 *chain, size_t nr);

#define CHAIN(...) (const u64[]){ __VA_ARGS__ }, sizeof((u64[]){ __VA_ARGS__ }) / sizeof(u64)

/* All that @profile says, whatever its ids are. Valid until the next call. */
const char *rig__describe(struct rig *rig, const struct profile *profile);

#endif
