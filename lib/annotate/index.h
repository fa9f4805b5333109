/* SPDX-License-Identifier: GPL-2.0-only */
/* The listings of each function, as they were when it was made. */
#ifndef FLAME_ANNOTATE_INDEX_H
#define FLAME_ANNOTATE_INDEX_H

#include "profile/listing.h"

struct listing_index {
	const struct profile *profile;
	ARRAY(u32) first, next; /* by function, and by listing: a listing plus one */
};

/* Returns 0 or -ENOMEM; listing_index__exit() follows either, and is safe on all zeros. */
int listing_index__init(struct listing_index *index, const struct profile *profile);
void listing_index__exit(struct listing_index *index);

/* The instruction that @location is in, or -ENOENT. */
int listing_index__find(const struct listing_index *index, const struct location *location);

#endif
