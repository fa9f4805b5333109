/* SPDX-License-Identifier: GPL-2.0-only */
/* pprof's mappings: for each file, a range of it that holds the locations that are written. */
#ifndef FLAME_OUTPUT_PPROF_MAPPINGS_H
#define FLAME_OUTPUT_PPROF_MAPPINGS_H

#include "profile/profile.h"

struct pprof_mapping {
	image_id image;
	u64 from, to; /* offsets in the file */
};

struct pprof_mappings {
	ARRAY(struct pprof_mapping); /* programs first: pprof takes the first for the main binary */
	u32 *ids; /* by image: its place in that list plus one, or 0 if it has none */
};

/* Returns 0 or -ENOMEM; pprof_mappings__exit() is safe after either, and on all zeros. */
int pprof_mappings__init(struct pprof_mappings *mappings, const struct profile *profile,
			 const location_id *locations, u32 nr);
void pprof_mappings__exit(struct pprof_mappings *mappings);

#endif
