/* SPDX-License-Identifier: GPL-2.0-only */
/* The mappings of one process. All zeros is an empty space. */
#ifndef FLAME_SCRIPT_ADDRESS_SPACE_H
#define FLAME_SCRIPT_ADDRESS_SPACE_H

#include "base/types.h"

/* The strings are interned and outlive the space: equal ones have one address. */
struct mapping {
	u64 start, end;
	u64 offset; /* in the file, of the start */
	u64 inode; /* 0 if not recorded */
	const char *path; /* NULL if it is no file's, whatever it is called */
	const char *build_id; /* in hex; empty unless the record had one */
};

struct address_space {
	void *root; /* of tsearch(), by address; no two overlap. NULL if there are none. */
};

/* @mapping replaces whatever it covers. Returns 0 or -ENOMEM. */
int address_space__map(struct address_space *space, const struct mapping *mapping);

/* Maps all that @parent, another space, has. Returns 0 or -ENOMEM. */
int address_space__inherit(struct address_space *space, const struct address_space *parent);

/* NULL if @address is not mapped. */
const struct mapping *address_space__find(const struct address_space *space, u64 address);

/* Frees all, and leaves an empty space. */
void address_space__clear(struct address_space *space);

#endif
