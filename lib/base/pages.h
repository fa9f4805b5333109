/* SPDX-License-Identifier: GPL-2.0-only */
/* Large blocks of memory, in huge pages where the kernel has them. */
#ifndef FLAME_BASE_PAGES_H
#define FLAME_BASE_PAGES_H

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/types.h"

#define HUGE_PAGE ((size_t)2 << 20)

/*
 * For a @block of malloc(): they are quicker to fault in, and to read at random. All pages
 * that the block touches are meant, since realloc() can move only a mapping that is uniform.
 */
static inline void pages__prefer_huge(void *block, size_t size)
{
	size_t before = (uintptr_t)block % getpagesize();

	if (size >= 2 * HUGE_PAGE)
		madvise((char *)block - before, before + malloc_usable_size(block), MADV_HUGEPAGE);
}

/* For a cache: aligned, zero, and costing nothing until touched. NULL when out of memory. */
static inline void *pages__alloc(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return NULL;
	madvise(pages, size, MADV_HUGEPAGE); /* a cache is read at random */
	return pages;
}

static inline void pages__free(void *pages, size_t size)
{
	if (pages)
		munmap(pages, size);
}

#endif
