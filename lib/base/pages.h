/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory for caches: aligned, zero, and costing nothing until it is touched. */
#ifndef FLAME_BASE_PAGES_H
#define FLAME_BASE_PAGES_H

#include <sys/mman.h>

#include "base/types.h"

/* NULL when out of memory. */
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
