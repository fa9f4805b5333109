/* SPDX-License-Identifier: GPL-2.0-only */
/* One input of perf-flame, of any kind. Functions print their errors and return an exit status. */
#ifndef FLAME_COMMAND_SOURCE_H
#define FLAME_COMMAND_SOURCE_H

#include "common/series.h"

struct live;

struct source {
	const struct options *options;
	const struct selection *selection;
	const char *path; /* "-" is standard input */
	const char *name; /* for people */
	int fd; /* -1 if only perf can open it */
	int inflated_fd; /* of a recording that was in gzip or zstd, until perf has it; else -1 */
	bool is_recording;
	char start[16]; /* read to tell the kind; the size of a perf pipe's header */
	size_t start_size;
	const struct live *live; /* of which it is the records, or NULL */
	struct series *
		series; /* takes the results before the last; NULL for a baseline, which has none */
	u64 date; /* after source__read(): for which the last result is named, or 0 */
	int perf_status; /* after source__read(), which takes a part of a damaged recording */
};

/* The input to read when none is named: standard input if it was redirected, else perf.data. */
const char *source__default(void);

/* source__close() follows either way. */
int source__open(struct source *source, const char *path, const struct options *options,
		 const struct selection *selection);
void source__init_live(struct source *source, const struct live *live,
		       const struct options *options, const struct selection *selection);
void source__close(struct source *source);

/* Fills @profile, which is fresh from profile__init(). */
int source__read(struct source *source, struct profile *profile);

#endif
