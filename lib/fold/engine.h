/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Samples in, profile out. The engine owns all the parts that this takes, and reads the
 * side-band records in step with the samples. Its functions return 0 or a negative errno.
 */
#ifndef FLAME_FOLD_ENGINE_H
#define FLAME_FOLD_ENGINE_H

#include <sys/utsname.h>

#include "fold/labeller.h"
#include "fold/losses.h"
#include "fold/sched/off_cpu.h"
#include "perfdata/sideband.h"
#include "perfdata/writer.h"

/* All that these point to must outlive the engine. */
struct engine_options {
	const struct view *view;
	u32 timeline; /* the budget */
	bool times_waits;
	struct off_cpu_options off_cpu;
	struct search_paths paths; /* the engine fills in what the recording says */
	const char *kallsyms; /* the file that perf was given, or NULL */
	bool unordered; /* perf does not sort the records by time */
	bool unfiltered; /* every sample is going to be folded */
	struct resolver resolver;

	struct perf_writer
		*writer; /* gets every record, from a stream with SIDEBAND_ALL; or NULL */
	bool keep_stacks; /* it is not given the chains that were unwound */
	const char *launcher; /* the name of a program whose samples are dropped until its exec */
};

struct engine {
	struct engine_options options;
	const struct session *session;
	struct sideband *sideband;
	struct utsname host;
	struct profile profile;
	struct tally tally;
	struct machine machine;
	struct symbolizer *symbolizer;
	struct images images;
	struct jit jit;
	struct sites sites;
	struct stacks stacks;
	struct evlist evlist;
	struct labeller labeller;
	struct losses losses;
	struct off_cpu off_cpu;
	bool times_waits;
	bool can_follow; /* the samples have a place among the side-band records */
	bool in_step; /* and that of the last one is known */
	bool has_folded, was_cut;
	s32 launcher; /* its pid while it runs; 0 before and -2 after */
	u64 now; /* the latest time of a sample */
	u64 last_change; /* when the machine's last record was due */
};

/* The flags for the side-band stream of an engine with these options. */
static inline u32 engine_options__sideband(const struct engine_options *options)
{
	return options->times_waits ? SIDEBAND_SWITCHES : 0;
}

/* The header of @session is whole. engine__exit() is safe after a failure, and on all zeros. */
int engine__init(struct engine *engine, const struct engine_options *options,
		 const struct session *session, struct sideband *sideband, struct error *error);
void engine__exit(struct engine *engine);

/* Processes the side-band records that are due before @time, when no sample has come to do so. */
int engine__advance(struct engine *engine, u64 time);

/* Names what is new in the engine's own profile, so that no later snapshot does that again. */
int engine__name(struct engine *engine);

/* For every sample that perf delivers, before its filters. */
int engine__observe(struct engine *engine, const struct sample *sample);

/* For that sample again, if it has passed them. */
int engine__fold(struct engine *engine, const struct sample *sample);

/*
 * Fills @profile, which is all zeros, with all that has been folded. Folding can go on, and
 * is not changed by it. Waits that have not ended count up to @time, which is not before the
 * last sample; 0 stands for that.
 */
int engine__snapshot(struct engine *engine, u64 time, struct profile *profile, struct error *error);

/*
 * The same at the end, without a copy: only engine__exit() may follow. @partial is why perf
 * stopped short, or NULL.
 */
int engine__finish(struct engine *engine, const char *partial, struct profile *profile,
		   struct error *error);

/*
 * Ends a slice of time at @time, and forgets all but the last @nr_kept slices. A wait counts
 * from the start of those. What no slice refers to is freed, so memory stays bounded.
 */
int engine__cut(struct engine *engine, u64 time, u32 nr_kept);

#endif
