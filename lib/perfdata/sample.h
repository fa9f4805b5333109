/* SPDX-License-Identifier: GPL-2.0-only */
/* A sample, decoded. It owns nothing, and is valid for as long as perf is delivering it. */
#ifndef FLAME_PERFDATA_SAMPLE_H
#define FLAME_PERFDATA_SAMPLE_H

#include "perfdata/record.h"

struct sample {
	const struct perf_event_attr *attr; /* its address stands for the event */
	const char *event; /* perf's name for that */
	u64 id;
	s32 pid, tid, cpu; /* -1 if not recorded */
	u16 misc, cpumode;
	u64 time; /* NO_TIME if not recorded */
	u64 ip, period, weight;

	/* Innermost first, with PERF_CONTEXT_* markers. NULL if not recorded. */
	const u64 *chain; /* user_state.h finds the registers and the stack behind it */
	u64 nr_chain;
	const struct perf_branch_entry *branches;
	u64 nr_branches;
	const void *raw; /* a tracepoint's fields */
	u32 raw_size;
};

#endif
