/* SPDX-License-Identifier: GPL-2.0-only */
/* From a function's name, as other tools write it, to a location. */
#ifndef FLAME_INPUT_FRAME_NAME_H
#define FLAME_INPUT_FRAME_NAME_H

#include "input/span.h"
#include "profile/profile.h"

/* The location of a frame of folded text, which may end in a mark such as "_[k]"; or -ENOMEM. */
int frame_name__folded_location(struct profile *profile, struct span name);

/* The location of a function that is defined at @line of the script at @path; or -ENOMEM. */
int frame_name__source_location(struct profile *profile, const char *name, const char *path,
				u32 line, enum image_kind kind);

#endif
