// SPDX-License-Identifier: GPL-2.0-only
#include "base/table.h"

#include "base/pages.h"

const char hash_seed;

int table_index__reserve(struct table_index *index, u32 nr)
{
	if (nr < index->mask / 2)
		return 0;
	if (nr >= 1U << 30)
		return -ENOMEM;

	u32 mask = 63;

	while (nr >= mask / 2)
		mask = mask * 2 + 1;

	struct slot *slots = calloc((size_t)mask + 1, sizeof(*slots));

	if (!slots)
		return -ENOMEM;
	pages__prefer_huge(slots, ((size_t)mask + 1) * sizeof(*slots));
	for (size_t old = 0; index->slots && old <= index->mask; old++) {
		if (!index->slots[old].row)
			continue;

		u32 i = index->slots[old].hash & mask;

		while (slots[i].row)
			i = (i + 1) & mask;
		slots[i] = index->slots[old];
	}
	free(index->slots);
	index->slots = slots;
	index->mask = mask;
	return 0;
}

int table_index__catch_up(struct table_index *index, const struct array *rows, size_t row_size,
			  size_t key_size)
{
	if (table_index__reserve(index, rows->nr))
		return -ENOMEM;
	while (index->nr_hashed < rows->nr) {
		const char *key = (char *)rows->at + index->nr_hashed++ * row_size;
		u32 hash = hash__bytes(key, key_size);
		struct slot *slot = table_index__probe(index, rows, row_size, key, key_size, hash);

		if (!slot->row)
			*slot = (struct slot){ hash, index->nr_hashed };
	}
	return 0;
}

void table_index__exit(struct table_index *index)
{
	free(index->slots);
	*index = (struct table_index){};
}
