/* SPDX-License-Identifier: GPL-2.0-only */
/* From the files that perf names to the profile's images, and to their unwind rules. */
#ifndef FLAME_FOLD_IMAGES_H
#define FLAME_FOLD_IMAGES_H

#include "fold/machine.h"
#include "fold/modules.h"
#include "perfdata/build_ids.h"
#include "perfdata/session.h"
#include "profile/copier.h"
#include "symbols/symbolizer.h"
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
	string_id path, build_id; /* a map's, in ->strings */
	bool tried;
	image_id image; /* 0 if it is left to perf */
};

struct images {
	struct profile *profile;
	const struct header *header;
	bool is_live;
	const struct search_paths *paths;
	struct symbolizer *symbolizer;
	struct build_ids listed;
	struct string_pool strings;
	TABLE(struct perf_name) names;
	TABLE(struct mapped_file) files;
	struct modules modules;
	ARRAY(struct code *) code; /* by image */
};

/* The arguments stay the caller's. Returns 0 or -ENOMEM. */
int images__init(struct images *images, struct profile *profile, const struct session *session,
		 const struct search_paths *paths, struct symbolizer *symbolizer);

/* As for build_ids__add(). */
int images__add_build_ids(struct images *images, struct bytes list);

/* For any @record. One that maps the kernel or a module tells what perf does not pass on. */
int images__process_record(struct images *images, const struct record *record);

/* Whether perf's name for a file is one of those that it gives the kernel proper. */
bool images__is_core_kernel(const struct images *images, const char *name);

/* The image of @al, which perf resolved from @address and which has a file. Or -ENOMEM. */
int images__find(struct images *images, const struct sample_context *context, u64 address,
		 const struct resolved_address *al, bool kernel);

/*
 * The image of @map, if we can read its file and so need no symbols from perf.
 * Else 0; or -ENOMEM.
 */
int images__find_mapped(struct images *images, const struct sample_context *context,
			const struct map *map);

/*
 * For any @record that is not yet due: starts on the debug info of a file that it is going to
 * map, if the header says that the file has samples. Returns 0 or -ENOMEM.
 */
int images__expect(struct images *images, const struct record *record);

/* Whether several files ran under its path, and the recording does not tell them apart. */
bool images__is_ambiguous(const struct images *images, image_id image);

/* Whether a file that stacks were unwound with has been written over since it was opened. */
bool images__was_rewritten(const struct images *images, image_id image);

/* 1 if a stack was unwound there without its CFI, which was refused. Else 0; or -ENOMEM. */
int images__was_refused(const struct images *images, image_id image, u64 offset);

/* NULL when out of memory. */
const struct unwind_rule *images__unwind_rule(struct images *images, image_id image, u64 offset,
					      const struct unwind_arch *arch);

bool images__is_go(const struct images *images, image_id image);

/* As unwind_table__skipped_caller(), for an image that has been asked for a rule. */
u64 images__skipped_caller(const struct images *images, image_id image, u64 leaf, u64 next);

/* The time of the last sample that was looked up in @image; 0 for JIT code, which comes and goes.
 */
u64 images__last_use(const struct images *images, image_id image);

/* Keeps the images that have been copied into what is now the profile. Returns 0 or -ENOMEM. */
int images__renumber(struct images *images, const struct copier *copier);

/* Safe on all zeros. */
void images__exit(struct images *images);

#endif
