// SPDX-License-Identifier: GPL-2.0-only
#include "address_space.h"

#include <search.h>
#include <stdlib.h>

/* Mappings that overlap are equal, so a search finds one of those that a range touches. */
static int compare(const void *left, const void *right)
{
	const struct mapping *a = left, *b = right;

	return a->end <= b->start ? -1 : a->start >= b->end;
}

static struct mapping *find(const struct address_space *space, const struct mapping *range)
{
	struct mapping *const *node = tfind(range, &space->root, compare);

	return node ? *node : NULL;
}

/* Nothing may be mapped there. */
static int insert(struct address_space *space, const struct mapping *mapping)
{
	struct mapping *copy = malloc(sizeof(*copy));

	if (!copy)
		return -ENOMEM;
	*copy = *mapping;
	if (tsearch(copy, &space->root, compare))
		return 0;
	free(copy);
	return -ENOMEM;
}

int address_space__map(struct address_space *space, const struct mapping *mapping)
{
	if (mapping->start >= mapping->end)
		return 0;
	for (struct mapping *old; (old = find(space, mapping));) {
		struct mapping above = *old;

		if (old->start < mapping->start) {
			old->end = mapping->start;
		} else {
			tdelete(old, &space->root, compare);
			free(old);
		}
		above.offset += mapping->end - above.start;
		above.start = mapping->end;
		if (above.start < above.end && insert(space, &above))
			return -ENOMEM;
	}
	return insert(space, mapping);
}

struct inheritance {
	struct address_space *space;
	int error;
};

static void inherit(const void *node, VISIT visit, void *context)
{
	struct inheritance *inheritance = context;

	if ((visit == postorder || visit == leaf) && !inheritance->error)
		inheritance->error =
			address_space__map(inheritance->space, *(struct mapping *const *)node);
}

int address_space__inherit(struct address_space *space, const struct address_space *parent)
{
	struct inheritance inheritance = { .space = space };

	twalk_r(parent->root, inherit, &inheritance);
	return inheritance.error;
}

const struct mapping *address_space__find(const struct address_space *space, u64 address)
{
	return find(space,
		    &(struct mapping){ .start = address, .end = saturating_add(address, 1) });
}

void address_space__clear(struct address_space *space)
{
	tdestroy(space->root, free);
	space->root = NULL;
}
