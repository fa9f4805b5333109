/* SPDX-License-Identifier: GPL-2.0-only */
/* From a function's name, as other tools write it, to frames of a profile. */
#ifndef FLAME_INPUT_FRAME_NAME_H
#define FLAME_INPUT_FRAME_NAME_H

#include "input/span.h"
#include "profile/profile.h"

/* Takes a suffix such as "_[k]" off *@name. Returns its letter, or 0 if there is none. */
char frame_name__take_mark(struct span *name);

/* The location of a frame of folded text, which may have that suffix; or -ENOMEM. */
int frame_name__folded_location(struct profile *profile, struct span name);

/* The location of a function that is defined at @line of the script at @path; or -ENOMEM. */
int frame_name__source_location(struct profile *profile, const char *name, const char *path,
				u32 line, enum image_kind kind);

/*
 * Names @symbol of @image as a recording would: demangled or, for JIT code, as jit_name.h has
 * it. Returns the innermost of its frames, or -ENOMEM.
 */
int frame_name__symbol_frame(struct profile *profile, const char *symbol, image_id image,
			     bool inlined);

#endif
