/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a view calls each frame. Equal names have equal ids, and a location is
 * named only when it is first asked for.
 */
#ifndef FLAME_PROFILE_NAMING_H
#define FLAME_PROFILE_NAMING_H

#include "base/outbuf.h"
#include "profile/view.h"

#define NAMING_FOLDED 1 /* as folded text must spell them */
#define NAMING_MARK_KERNEL 2 /* with "_[k]" */
#define NAMING_MARK_JIT 4 /* with "_[j]" */

#define KIND_ROOT NR_IMAGE_KINDS /* a thread or a label */
#define NAMING_END UINT32_MAX
#define NAME_OF_ALL "all" /* what holds every sample */

struct named_frame {
	string_id name; /* for naming__text(); NAMING_END before and after each list */
	frame_id frame; /* 0 for a root frame */
	u8 kind; /* an image_kind or KIND_ROOT */
	bool inlined;
};

typedef ARRAY(struct named_frame) frame_list;

struct naming_memo {
	u32 key[VIEW_MAX_ROOTS];
	u32 list;
};

struct naming {
	const struct profile *profile;
	const struct view *view;
	u32 flags;
	struct string_pool names;
	frame_list lists; /* outermost frame first; moves as it grows */

	u32 *location_lists; /* 0 until asked for */
	u32 *function_names; /* plus one */
	TABLE(struct naming_memo) by_thread, by_names;
	struct outbuf spelling;
};

/* Returns 0 or -ENOMEM; naming__exit() is safe after either, and on all zeros. */
int naming__init(struct naming *naming, const struct profile *profile, const struct view *view,
		 u32 flags);
void naming__exit(struct naming *naming);

static inline const char *naming__text(const struct naming *naming, string_id name)
{
	return string_pool__text(&naming->names, name);
}

int naming__new_location(struct naming *naming, location_id id);

/* Where the frames of @location begin in ->lists, or -ENOMEM. The list may be empty. */
static inline int naming__location(struct naming *naming, location_id location)
{
	return (int)naming->location_lists[location] ?: naming__new_location(naming, location);
}

/* The same for the root frames of @total. Equal lists begin at the same place. */
int naming__roots(struct naming *naming, const struct total *total);

/* Replaces @path with all frames of @total, root frames first. Returns 0 or -ENOMEM. */
int naming__path(struct naming *naming, const struct total *total, frame_list *path);

void frame_list__reverse(frame_list *list, u32 from);

#endif
