/* SPDX-License-Identifier: GPL-2.0-only */
/* How the static picture is drawn. All zeros is the default; the strings are the caller's. */
#ifndef FLAME_OUTPUT_PICTURE_H
#define FLAME_OUTPUT_PICTURE_H

#include "base/types.h"

struct picture {
	const char *title;
	u32 width;
	bool is_static; /* no script and no embedded profile */
};

#endif
