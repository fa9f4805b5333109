/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A growable array. All zeros is an empty one; growth moves the items, so keep
 * indices, not pointers. Indices fit an int.
 */
#ifndef FLAME_BASE_ARRAY_H
#define FLAME_BASE_ARRAY_H

#include <stdlib.h>
#include <string.h>

#include "base/types.h"

struct array {
	void *at;
	u32 nr, cap;
};

#define ARRAY(type)                  \
	union {                      \
		struct array raw;    \
		struct {             \
			type *at;    \
			u32 nr, cap; \
		};                   \
	}

int array__grow(struct array *array, size_t item_size, size_t room);
int array__set_size(struct array *array, size_t item_size, size_t nr);
int array__add_all(struct array *array, size_t item_size, const struct array *more);
void array__release(struct array *array);

static inline int array__make_room(struct array *array, size_t item_size, size_t room)
{
	return likely(room <= array->cap - array->nr) ? 0 : array__grow(array, item_size, room);
}

/* Makes room for @room more items. Returns 0 or -ENOMEM. */
#define array__reserve(a, room) array__make_room(&(a)->raw, sizeof(*(a)->at), room)

/* Sets the length; new items are zero. Returns 0 or -ENOMEM. */
#define array__resize(a, nr) array__set_size(&(a)->raw, sizeof(*(a)->at), nr)

/* Appends a value. Returns its index or -ENOMEM. */
#define array__push(a, ...) \
	(array__reserve(a, 1) ? -ENOMEM : ((a)->at[(a)->nr] = (__VA_ARGS__), (int)(a)->nr++))

/* Appends the items of another array. Returns 0 or -ENOMEM. */
#define array__append(a, more) array__add_all(&(a)->raw, sizeof(*(a)->at), &(more)->raw)

#define array__for_each(item, a) \
	for (__auto_type item = (a)->at; (item) && (item) < (a)->at + (a)->nr; (item)++)

#define array__sort(a, compare) \
	((a)->nr > 1 ? qsort((a)->at, (a)->nr, sizeof(*(a)->at), compare) : (void)0)

#define array__exit(a) array__release(&(a)->raw)

#endif
