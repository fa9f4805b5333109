/* SPDX-License-Identifier: GPL-2.0-only */
/* From the files that perf names to the profile's images, and to their unwind rules. */
#ifndef FLAME_SCRIPT_IMAGES_H
#define FLAME_SCRIPT_IMAGES_H

#include "header.h"
#include "symbols/symbolizer.h"
#include "tasks.h"
#include "unwind/unwind.h"

#define KERNEL_IMAGE "[kernel.kallsyms]"

struct perf_name {
	u64 address; /* of perf's string, which may be gone */
	u64 build_id; /* its start: perf may give a name another one */
	const char *copy;
	image_id image;
};

struct mapped_file {
	u64 inode;
	const char *path, *build_id; /* a mapping's */
	bool tried;
	image_id image; /* 0 if it is left to perf */
};

/* Set the first four members, which stay the caller's, and leave the rest zero. */
struct images {
	struct profile *profile;
	const struct recording *recording;

	const struct search_paths *paths;
	struct symbolizer *symbolizer;
	struct listed_ids listed;
	TABLE(struct perf_name) names;
	TABLE(struct mapped_file) files;
	ARRAY(struct code *) code; /* by image */
	struct arena arena;
};

/* Whether perf's name for a file is one of those that it gives the kernel proper. */
bool images__is_core_kernel(const struct images *images, const char *name);

/* The image of @al, which perf resolved from @address and which has a file. Or -ENOMEM. */
int images__find(struct images *images, const struct origin *origin, u64 address,
		 const struct perf_dlfilter_al *al, bool kernel);

/*
 * The image of @mapping, if we can read its file and so need no symbols from perf.
 * Else 0; or -ENOMEM.
 */
int images__find_mapped(struct images *images, const struct origin *origin,
			const struct mapping *mapping);

/*
 * Starts on the debug info of the files that @changes are going to map, if the header says
 * that they have samples. Returns 0 or -ENOMEM.
 */
int images__expect(struct images *images, const change_list *changes);

/* Whether several files ran under its path, and the recording does not tell them apart. */
bool images__is_ambiguous(const struct images *images, image_id image);

/* Whether a file that stacks were unwound with has been written over since it was opened. */
bool images__was_rewritten(const struct images *images, image_id image);

/* 1 if a stack was unwound there without its CFI, which was refused. Else 0; or -ENOMEM. */
int images__was_refused(const struct images *images, image_id image, u64 offset);

/* NULL when out of memory. */
const struct unwind_rule *images__unwind_rule(struct images *images, image_id image, u64 offset,
					      const struct unwind_arch *arch);

void images__exit(struct images *images);

#endif
