/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The file that perf is reading, as far as perf hides it from a filter: its
 * events, its header's features, and where its records lie. Any bytes are safe
 * to read; what makes no sense is left out, since perf is the judge of that.
 */
#ifndef FLAME_SCRIPT_RECORDING_H
#define FLAME_SCRIPT_RECORDING_H

#include <linux/perf_event.h>

#include "base/arena.h"
#include "base/table.h"
#include "bytes.h"

/* The numbers of tools/perf/util/header.h, which libperf does not export. */
enum feature {
	FEATURE_TRACING_DATA = 1,
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_CPUDESC = 8,
	FEATURE_CMDLINE = 11,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CPU_PMU_CAPS = 28,
	FEATURE_CLOCK_DATA = 29,
	NR_FEATURES,
};

struct recorded_event {
	u32 type;
	u64 config, sample_type, read_format;
	bool sample_id_all;
};

struct sample_id {
	u64 id;
	u32 event;
};

/* A run of records. A directory recording has several. */
struct extent {
	int fd;
	u64 start, end;
};

struct recording {
	ARRAY(struct extent) extents; /* none for a live pipe */
	ARRAY(struct recorded_event) events;
	TABLE(struct sample_id) ids;
	struct bytes features[NR_FEATURES];
	struct arena arena;
	u64 kernel_text; /* the address of _text, or 0 */
	const char *damage; /* why the header cannot be whole, or NULL */
	bool swap;
	bool pipe_format;

	bool has_trace; /* of hardware, such as Intel PT */
	bool timed; /* all records have times, so perf sorts them */
	bool one_layout; /* all events keep a record's time in the same place */
};

/* Reads the header from @fd, which the recording then owns. Returns 0 or -ENOMEM. */
int recording__init(struct recording *recording, int fd);

/* The same for the file that this process has open; @hint is perf's -i, or NULL. */
int recording__find(struct recording *recording, const char *hint);

void recording__exit(struct recording *recording);

static inline bool recording__is_live(const struct recording *recording)
{
	return !recording->extents.nr;
}

/* The position of the event that has sample id @id, or -ENOENT. Safe on any thread. */
int recording__event_of(const struct recording *recording, u64 id);

#endif
