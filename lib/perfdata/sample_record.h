/* SPDX-License-Identifier: GPL-2.0-only */
/* Rewrites the record of a sample that holds a copy of the stack, which is nearly all of it. */
#ifndef FLAME_PERFDATA_SAMPLE_RECORD_H
#define FLAME_PERFDATA_SAMPLE_RECORD_H

#include "perfdata/header.h"

/* Newer than some of the kernel headers that we build with. */
#define KNOWN_SAMPLE_BITS ((1ULL << 25) - 1)
#define KNOWN_BRANCH_BITS ((1ULL << 20) - 1)
#define KNOWN_FORMAT_BITS ((1ULL << 5) - 1)
#define BRANCH_HW_INDEX (1ULL << 17)
#define BRANCH_COUNTERS (1ULL << 19)
#define FORMAT_LOST (1ULL << 4)

/* The fields of one word each with which a sample begins. */
#define SAMPLE_FIXED_FIELDS                                                             \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |  \
	 PERF_SAMPLE_PERIOD)

/* Appends any record. A sample loses the room for its stack that the kernel did not fill. */
void record__write_trimmed(const struct record *record, const struct header *header,
			   struct outbuf *out);

/*
 * Appends a sample with @chain as the user's part of its call chain, and with no registers or
 * stack. Returns false, and appends nothing, if it cannot be so written.
 */
bool record__write_unwound(const struct record *record, const struct header *header,
			   const u64 *chain, u32 nr, struct outbuf *out);

#endif
