/* SPDX-License-Identifier: GPL-2.0-only */
/* All the work for one image. It runs on the pool, and does not touch the profile. */
#ifndef FLAME_SYMBOLS_IMAGE_JOB_H
#define FLAME_SYMBOLS_IMAGE_JOB_H

#include "symbols/loaded_image.h"
#include "symbols/unit.h"

struct hint {
	string_id symbol; /* 0 if there is no hint */
	u32 distance;
};

/* What all jobs share. Hints do not change while a job resolves. */
struct job_context {
	const struct search_paths *paths;
	bool inlines, lines;
	struct work_pool pool;
	size_t prefetched_size; /* inflated bytes; atomic */
	struct string_pool hinted_symbols;
	ARRAY(struct hint) hints; /* by location */
};

struct batch_job {
	struct hit_batch batch;
	struct image_job *job;
	struct work_quota symbol_quota; /* the batch has that for DWARF */
	struct work task;
	int error;
};

struct image_job {
	struct job_context *context;
	struct image_ref ref; /* its strings follow the struct */
	s32 sampled_pid; /* the caller may set another than ->ref has, until it resolves */
	struct loaded_image image;
	int error;

	/* The caller adds the hits, with offsets for addresses. */
	ARRAY(struct hit) hits;
	ARRAY(struct batch_job) batches;
	s64 symbol_quota_left, dwarf_quota_left;
	bool trust_hints; /* where we have no symbol */

	struct work load, resolve;
	bool prefetched;
	u32 nr_awaited; /* of the prefetch and the call to resolve; later, of the batches */
};

/* NULL when out of memory. */
struct image_job *image_job__new(struct job_context *context, const struct image_ref *ref);
void image_job__free(struct image_job *job);

/* Starts to open and inflate the files. */
void image_job__prefetch(struct image_job *job);

/* Starts to resolve the hits. The results are there once the pool is drained. */
void image_job__resolve(struct image_job *job);

/* Once the pool is drained: frees the hits and their results, so that more can be resolved. */
void image_job__clear(struct image_job *job);

#endif
