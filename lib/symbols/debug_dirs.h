/* SPDX-License-Identifier: GPL-2.0-only */
/* The ELF files of --debug-dir. All zeros is none. */
#ifndef FLAME_SYMBOLS_DEBUG_DIRS_H
#define FLAME_SYMBOLS_DEBUG_DIRS_H

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

struct debug_file {
	const char *path;
	const char *build_id; /* empty if it has none, as a .dwo or .dwp file */
};

struct debug_dirs {
	ARRAY(struct debug_file);
	struct arena arena;
};

/* Adds a file, or all below a folder. Returns 0 or a negative errno. */
int debug_dirs__add(struct debug_dirs *dirs, const char *path, struct error *error);
void debug_dirs__exit(struct debug_dirs *dirs);

#endif
