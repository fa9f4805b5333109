// SPDX-License-Identifier: GPL-2.0-only
#include "profile/copier.h"

static const char *text(const struct copier *copier, string_id id)
{
	return profile__text(copier->from, id);
}

static u32 check(struct copier *copier, int id)
{
	if (id < 0)
		copier->error = id;
	return copier->error ? 0 : id;
}

void copier__init(struct copier *copier, struct profile *into, const struct profile *from)
{
	*copier = (struct copier){ .into = into, .from = from };
#define MAKE_MAP(rows) check(copier, array__resize(&copier->rows, from->rows.nr))
	MAKE_MAP(images);
	MAKE_MAP(functions);
	MAKE_MAP(frames);
	MAKE_MAP(locations);
	MAKE_MAP(stacks);
	MAKE_MAP(threads);
	MAKE_MAP(labels);
	array__for_each(event, &from->events)
		check(copier,
		      profile__event(into, text(copier, event->name), text(copier, event->measure),
				     text(copier, event->unit), event->decimals));
}

void copier__exit(struct copier *copier)
{
	array__exit(&copier->images);
	array__exit(&copier->functions);
	array__exit(&copier->frames);
	array__exit(&copier->locations);
	array__exit(&copier->stacks);
	array__exit(&copier->threads);
	array__exit(&copier->labels);
	array__exit(&copier->path);
}

/*
 * Copies row @id with @copy, after the rows that @next leads to from there. A stack may be too
 * deep for recursion.
 */
static u32 copy_row(struct copier *copier, id_map *map, u32 id, int (*copy)(struct copier *, u32),
		    u32 (*next)(const struct profile *, u32))
{
	u32 base = copier->path.nr;

	for (u32 row = id; !copier->error && row && !map->at[row];
	     row = next ? next(copier->from, row) : 0)
		check(copier, array__push(&copier->path, row));
	while (!copier->error && copier->path.nr > base) {
		u32 row = copier->path.at[--copier->path.nr];

		map->at[row] = check(copier, copy(copier, row));
	}
	return copier->error ? 0 : map->at[id];
}

static int copy_image(struct copier *copier, u32 id)
{
	const struct image *image = &copier->from->images.at[id];

	return profile__image(copier->into, text(copier, image->path),
			      text(copier, image->build_id), image->kind, image->bias);
}

image_id copier__image(struct copier *copier, image_id id)
{
	return copy_row(copier, &copier->images, id, copy_image, NULL);
}

static int copy_function(struct copier *copier, u32 id)
{
	const struct function *function = &copier->from->functions.at[id];

	return profile__function(copier->into, text(copier, function->name),
				 copier__image(copier, function->image), function->flags);
}

static int copy_frame(struct copier *copier, u32 id)
{
	struct frame frame = copier->from->frames.at[id];

	frame.outer = copier->frames.at[frame.outer];
	frame.function = copy_row(copier, &copier->functions, frame.function, copy_function, NULL);
	frame.file = check(copier, profile__string(copier->into, text(copier, frame.file)));
	return profile__frame(copier->into, frame);
}

static u32 outer_frame(const struct profile *profile, u32 id)
{
	return profile->frames.at[id].outer;
}

/* Two that are equal now may yet get different names, so each stays a row of its own. */
static int copy_location(struct copier *copier, u32 id)
{
	struct location location = copier->from->locations.at[id];

	location.image = copier__image(copier, location.image);
	location.frame = copy_row(copier, &copier->frames, location.frame, copy_frame, outer_frame);
	return array__push(&copier->into->locations, location);
}

location_id copier__location(struct copier *copier, location_id id)
{
	return copy_row(copier, &copier->locations, id, copy_location, NULL);
}

static int copy_stack(struct copier *copier, u32 id)
{
	const struct stack *stack = &copier->from->stacks.at[id];

	return profile__stack(copier->into, copier->stacks.at[stack->parent],
			      copier__location(copier, stack->location));
}

static u32 parent_stack(const struct profile *profile, u32 id)
{
	return profile->stacks.at[id].parent;
}

stack_id copier__stack(struct copier *copier, stack_id id)
{
	return copy_row(copier, &copier->stacks, id, copy_stack, parent_stack);
}

static int copy_thread(struct copier *copier, u32 id)
{
	const struct thread *thread = &copier->from->threads.at[id];

	return profile__thread(copier->into, thread->pid, thread->tid, text(copier, thread->name));
}

thread_id copier__thread(struct copier *copier, thread_id id)
{
	return copy_row(copier, &copier->threads, id, copy_thread, NULL);
}

static int copy_labels(struct copier *copier, u32 id)
{
	const struct labels *labels = &copier->from->labels.at[id];

	return profile__labels(copier->into, copier->labels.at[labels->rest],
			       text(copier, labels->key), text(copier, labels->value));
}

static u32 other_labels(const struct profile *profile, u32 id)
{
	return profile->labels.at[id].rest;
}

labels_id copier__labels(struct copier *copier, labels_id id)
{
	return copy_row(copier, &copier->labels, id, copy_labels, other_labels);
}
