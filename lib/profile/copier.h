/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Copies chosen rows of a profile into a fresh one, each with all that it refers to, and
 * remembers their new ids. The profile need not be complete. The first error sticks, and every
 * id is 0 after it, so a caller checks ->error once.
 */
#ifndef FLAME_PROFILE_COPIER_H
#define FLAME_PROFILE_COPIER_H

#include "profile/profile.h"

/* The new id of each old row, or 0 if that has not been copied. */
typedef ARRAY(u32) id_map;

struct copier {
	struct profile *into;
	const struct profile *from;
	id_map images, functions, frames, locations, stacks, threads, labels;
	id_map path; /* rows that wait for the one that they refer to */
	int error;
};

/* Copies the events, which keep their ids. copier__exit() is safe on all zeros. */
void copier__init(struct copier *copier, struct profile *into, const struct profile *from);
void copier__exit(struct copier *copier);

image_id copier__image(struct copier *copier, image_id id);
location_id copier__location(struct copier *copier, location_id id);
stack_id copier__stack(struct copier *copier, stack_id id);
thread_id copier__thread(struct copier *copier, thread_id id);
labels_id copier__labels(struct copier *copier, labels_id id);

#endif
