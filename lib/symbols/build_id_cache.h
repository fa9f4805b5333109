/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps files in perf's build-id cache, as perf record does at its end. */
#ifndef FLAME_SYMBOLS_BUILD_ID_CACHE_H
#define FLAME_SYMBOLS_BUILD_ID_CACHE_H

#include "symbols/image_file.h"

/*
 * Adds the file of @ref to ->buildid_dir of @paths, unless it is there or cannot be found. For
 * the kernel, which must be the running one, that is its kallsyms. Returns 0 or a negative errno.
 */
int build_id_cache__add(const struct search_paths *paths, const struct image_ref *ref);

#endif
