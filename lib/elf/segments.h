/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the parts of an ELF file are loaded. All zeros is none; free with array__exit(). */
#ifndef FLAME_ELF_SEGMENTS_H
#define FLAME_ELF_SEGMENTS_H

#include <libelf.h>

#include "base/array.h"

#define NO_ADDRESS UINT64_MAX

struct segment {
	u64 offset, size; /* in the file */
	u64 address; /* as linked */
	bool executable;
};

struct segments {
	ARRAY(struct segment);
};

/* Both return 0 or -ENOMEM. */
int segments__read(struct segments *segments, Elf *elf);

/* Maps nothing, so a file that is cut meanwhile does no harm. What is not ELF has none. */
int segments__read_path(struct segments *segments, const char *path);

/* The address of a file offset, or NO_ADDRESS. */
u64 segments__address(const struct segments *segments, u64 offset);

/* The reverse. */
u64 segments__offset(const struct segments *segments, u64 address);

#endif
