// SPDX-License-Identifier: GPL-2.0-only
/* A treap whose nodes are shared: one that has several owners is copied before it changes. */
#include "fold/maps.h"

#include <stdlib.h>

#include "base/hash.h"

struct map_node {
	struct map map; /* its strings follow the node */
	struct map_node *child[2];
	u32 nr_owners;
	u32 priority; /* no child's is higher */
};

static struct map_node *node__new(const struct map *map)
{
	size_t path_size = strlen(map->path) + 1, id_size = strlen(map->build_id) + 1;
	struct map_node *node = malloc(sizeof(*node) + path_size + id_size);

	if (!node)
		return NULL;
	*node = (struct map_node){ *map, .nr_owners = 1,
				   .priority = hash__bytes(&map->start, sizeof(map->start)) };
	node->map.path = memcpy(node + 1, map->path, path_size);
	node->map.build_id = memcpy((char *)(node + 1) + path_size, map->build_id, id_size);
	return node;
}

static struct map_node *node__get(struct map_node *node)
{
	if (node)
		node->nr_owners++;
	return node;
}

static void node__put(struct map_node *node)
{
	if (!node || --node->nr_owners)
		return;
	node__put(node->child[0]);
	node__put(node->child[1]);
	free(node);
}

/* Makes @link the only owner of its node, and returns that. NULL when out of memory. */
static struct map_node *unshare(struct map_node **link)
{
	struct map_node *shared = *link;

	if (shared->nr_owners == 1)
		return shared;

	struct map_node *copy = node__new(&shared->map);

	if (!copy)
		return NULL;
	copy->child[0] = node__get(shared->child[0]);
	copy->child[1] = node__get(shared->child[1]);
	shared->nr_owners--;
	return *link = copy;
}

/* Lifts the child on @side over its parent. Neither is shared. */
static void rotate(struct map_node **link, bool side)
{
	struct map_node *parent = *link, *child = parent->child[side];

	parent->child[side] = child->child[!side];
	child->child[!side] = parent;
	*link = child;
}

/* Nothing may be mapped there. */
static int add(struct map_node **link, const struct map *map)
{
	if (!*link)
		return (*link = node__new(map)) ? 0 : -ENOMEM;

	struct map_node *node = unshare(link);
	bool side = map->start > (*link)->map.start;

	if (!node || add(&node->child[side], map))
		return -ENOMEM;
	if (node->child[side]->priority > node->priority)
		rotate(link, side);
	return 0;
}

/* Takes out the node that begins at @start, and gives it to the caller. NULL when out of memory. */
static struct map_node *take(struct map_node **link, u64 start)
{
	struct map_node *node;

	while ((node = unshare(link)) && node->map.start != start)
		link = &node->child[start > node->map.start];
	while (node && node->child[0] && node->child[1]) {
		bool side = node->child[1]->priority > node->child[0]->priority;

		if (!unshare(&node->child[side]))
			return NULL;
		rotate(link, side);
		link = &(*link)->child[!side];
	}
	if (node) {
		*link = node->child[0] ?: node->child[1];
		node->child[0] = node->child[1] = NULL;
	}
	return node;
}

/* One of the maps that reach into the range, or NULL. */
static const struct map *find(const struct map_node *node, u64 start, u64 end)
{
	while (node && (node->map.end <= start || node->map.start >= end))
		node = node->child[node->map.end <= start];
	return node ? &node->map : NULL;
}

int maps__insert(struct maps *maps, const struct map *map)
{
	if (map->start >= map->end)
		return 0;
	for (const struct map *covered; (covered = find(maps->root, map->start, map->end));) {
		struct map_node *old = take(&maps->root, covered->start);

		if (!old)
			return -ENOMEM;

		struct map below = old->map, above = old->map;

		below.end = map->start;
		above.offset += map->end - above.start;
		above.start = map->end;

		bool failed = (below.start < below.end && add(&maps->root, &below)) ||
			      (above.start < above.end && add(&maps->root, &above));

		free(old);
		if (failed)
			return -ENOMEM;
	}
	return add(&maps->root, map);
}

static int insert_all(struct maps *maps, const struct map_node *node)
{
	if (!node)
		return 0;
	return insert_all(maps, node->child[0])	      ?:
		       maps__insert(maps, &node->map) ?:
							insert_all(maps, node->child[1]);
}

int maps__inherit(struct maps *maps, const struct maps *parent)
{
	if (maps->root)
		return insert_all(maps, parent->root);
	maps->root = node__get(parent->root);
	return 0;
}

const struct map *maps__find(const struct maps *maps, u64 address)
{
	return find(maps->root, address, saturating_add(address, 1));
}

void maps__exit(struct maps *maps)
{
	node__put(maps->root);
	maps->root = NULL;
}
