/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a recording says before its samples: its events and its features. A file has them in
 * its header, a pipe as its first records. What makes no sense is left out, since perf is
 * the judge of that.
 */
#ifndef FLAME_PERFDATA_HEADER_H
#define FLAME_PERFDATA_HEADER_H

#include "base/arena.h"
#include "base/outbuf.h"
#include "base/table.h"
#include "perfdata/record.h"

#define PERF_MAGIC 0x32454c4946524550ULL /* "PERFILE2" */
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16 /* an offset and a size */

/* The numbers of tools/perf/util/header.h, which libperf does not export. */
enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_NRCPUS = 7,
	FEATURE_CPUDESC = 8,
	FEATURE_CMDLINE = 11,
	FEATURE_EVENT_DESC = 12,
	FEATURE_BRANCH_STACK = 15,
	FEATURE_GROUP_DESC = 17,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_COMPRESSED = 27,
	FEATURE_CPU_PMU_CAPS = 28,
	FEATURE_CLOCK_DATA = 29,
	NR_FEATURES = 64,
};

struct header_attr {
	struct bytes attr, ids; /* as recorded */
	u32 type;
	u64 config, sample_type, read_format;
	bool sample_id_all;
};

struct sample_id {
	u64 id;
	u32 attr;
};

struct header {
	ARRAY(struct header_attr) attrs;
	TABLE(struct sample_id) ids;
	struct bytes features[NR_FEATURES]; /* ->at is NULL for those that it lacks */
	struct arena arena; /* holds the bytes above */
	struct outbuf tracing_data; /* of a pipe, which comes in pieces */
	bool in_tracing_data;
	u64 kernel_text; /* the address of _text, or 0 */
	bool pipe_format;
	bool has_trace; /* of hardware, such as Intel PT */
	bool defers_chains; /* to after their samples, as with --call-graph fp,defer */
	bool timed; /* all records have times, so perf sorts them */
	bool one_layout; /* all events keep a record's time in the same place */
};

void header__init(struct header *header, bool pipe_format);

/* Safe on all zeros. */
void header__exit(struct header *header);

/* @attr and @ids are in ->arena. Returns 0 or -ENOMEM. */
int header__add_attr(struct header *header, struct bytes attr, struct bytes ids);

/* For each record before the first sample. Returns 0 or -ENOMEM. */
int header__process_record(struct header *header, const struct record *record);

/* The position of the event that has sample id @id, or -ENOENT. Safe on any thread. */
int header__find_id(const struct header *header, u64 id);

/* The event that made @record, which is the kernel's. There must be an event. */
const struct header_attr *header__attr_of(const struct header *header, const struct record *record);

/* Sets ->time and ->tid of @record. */
void header__parse_id(const struct header *header, struct record *record);

#endif
