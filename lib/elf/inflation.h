/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Bounds what the sections of a file inflate to. libelf and libdw inflate unasked, even to
 * look up a name, and any number of sections can share the same few compressed bytes.
 */
#ifndef FLAME_ELF_INFLATION_H
#define FLAME_ELF_INFLATION_H

#include <libelf.h>

#include "base/outbuf.h"

/* How much @size bytes may inflate to. */
static inline u64 inflation__allowance(u64 size)
{
	return (64 << 20) + 64 * size;
}

/*
 * Marks as having no content the sections that would exceed @allowance between them, or
 * reach 4 GiB each. Returns how many those are, or -1 if one could not be marked.
 */
int inflation__limit(Elf *elf, u64 allowance);

/*
 * Inflates a file in xz or zstd into @out, which is empty and stays so on failure. Returns 0,
 * -ENOENT if it is no such file, -EFBIG or -ENOMEM.
 */
int inflation__unpack(const void *packed, size_t size, struct outbuf *out);

#endif
