/* SPDX-License-Identifier: GPL-2.0-only */
/* A binary min-heap in an ARRAY. Its least item is ->at[0]. */
#ifndef FLAME_BASE_HEAP_H
#define FLAME_BASE_HEAP_H

#include "base/array.h"

typedef bool heap_order(const void *a, const void *b); /* whether @a comes before @b */

int heap__insert(struct array *heap, size_t item_size, const void *item, heap_order *before);
void heap__remove(struct array *heap, size_t item_size, heap_order *before);

/* Returns 0 or -ENOMEM. */
#define heap__push(a, item, before) heap__insert(&(a)->raw, sizeof(*(a)->at), item, before)

/* Drops the least item; there must be one. */
#define heap__pop(a, before) heap__remove(&(a)->raw, sizeof(*(a)->at), before)

#endif
