/* SPDX-License-Identifier: GPL-2.0-only */
/* Folds perf's samples into a profile. It owns all the parts that this takes. */
#ifndef FLAME_SCRIPT_FOLDER_H
#define FLAME_SCRIPT_FOLDER_H

#include <sys/utsname.h>

#include "labeller.h"
#include "off_cpu.h"
#include "perf_args.h"

struct folder {
	const struct options *options;
	struct profile profile;
	struct recording recording;
	struct survey survey;
	struct utsname host;
	struct search_paths paths;
	struct tasks tasks;
	struct images images;
	struct sites sites;
	struct stacks stacks;
	struct tally tally;
	struct sources sources;
	struct off_cpu off_cpu;
	struct labeller labeller;
	bool folds_early;
	bool times_waits;
	struct time_span times;
	u64 nr_samples, nr_negative;
	u64 nr_guests_seen, nr_guests_folded;
};

/* All take a zeroed folder or one that they had before, and return 0 or a negative errno. */

/* @options and @args must outlive the folder. */
int folder__init(struct folder *folder, const struct options *options, const struct perf_args *args,
		 struct error *error);

/* For a sample before perf's filters. Returns 1 if it has been folded, and perf can drop it. */
int folder__preview(struct folder *folder, const struct perf_dlfilter_sample *sample, void *ctx);

/* For a sample that has passed them. */
int folder__fold(struct folder *folder, const struct perf_dlfilter_sample *sample, void *ctx);

/* Completes ->profile. @partial is why perf stopped short, or NULL. */
int folder__finish(struct folder *folder, const char *partial, struct error *error);

void folder__exit(struct folder *folder);

#endif
