/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf.data that perf-flame has us keep of its pipe. A failure is told, and folding goes on. */
#ifndef FLAME_SCRIPT_KEEPER_H
#define FLAME_SCRIPT_KEEPER_H

#include "perfdata/writer.h"
#include "symbols/image_file.h"

struct keeper {
	const char *path; /* NULL if there is no file to keep */
	int fd;
	struct perf_writer writer;
	bool has_failed;
};

/* As perf record does, it keeps an earlier file as PATH.old. Returns the writer, or NULL. */
struct perf_writer *keeper__init(struct keeper *keeper, const char *path,
				 const struct header *header);

/* Tells of a failure, once. */
void keeper__check(struct keeper *keeper);

/*
 * Lists the files of @profile, puts them into the build-id cache, and frees the keeper. Safe on
 * all zeros. Returns whether all went well.
 */
bool keeper__finish(struct keeper *keeper, const struct profile *profile,
		    const struct search_paths *paths);

#endif
