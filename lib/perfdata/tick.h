/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perf calls a filter only for a sample. So that time passes for flame.so while the recorded
 * program is idle, perf-flame puts samples of its own into the pipe: ticks, which have only a time.
 */
#ifndef FLAME_PERFDATA_TICK_H
#define FLAME_PERFDATA_TICK_H

#include "perfdata/header.h"

#define TICK_CPUMODE PERF_RECORD_MISC_CPUMODE_MASK /* which the kernel does not use */
#define TICK_WRITE_NOW PERF_RECORD_MISC_EXACT_IP

/* By the misc field of a sample. */
static inline bool is_tick(u16 misc)
{
	return (misc & PERF_RECORD_MISC_CPUMODE_MASK) == TICK_CPUMODE;
}

/* Appends a tick of the first event, which must exist. @flags may have TICK_WRITE_NOW. */
void tick__write(const struct header *header, u64 time, u16 flags, struct outbuf *out);

#endif
