// SPDX-License-Identifier: GPL-2.0-only
#include "base/heap.h"

int heap__insert(struct array *heap, size_t item_size, const void *item, heap_order *before)
{
	if (array__make_room(heap, item_size, 1))
		return -ENOMEM;

	char *items = heap->at;
	size_t i = heap->nr++;

	for (; i && before(item, items + (i - 1) / 2 * item_size); i = (i - 1) / 2)
		memcpy(items + i * item_size, items + (i - 1) / 2 * item_size, item_size);
	memcpy(items + i * item_size, item, item_size);
	return 0;
}

void heap__remove(struct array *heap, size_t item_size, heap_order *before)
{
	char *items = heap->at;
	size_t nr = --heap->nr, i = 0;
	const char *last = items + nr * item_size;

	for (size_t child; (child = i * 2 + 1) < nr; i = child) {
		if (child + 1 < nr &&
		    before(items + (child + 1) * item_size, items + child * item_size))
			child++;
		if (!before(items + child * item_size, last))
			break;
		memcpy(items + i * item_size, items + child * item_size, item_size);
	}
	memmove(items + i * item_size, last, item_size);
}
