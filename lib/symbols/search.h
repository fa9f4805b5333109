/* SPDX-License-Identifier: GPL-2.0-only */
/* One search for a file: candidates are tried in turn, and the first that fits is kept. */
#ifndef FLAME_SYMBOLS_SEARCH_H
#define FLAME_SYMBOLS_SEARCH_H

#include "elf/build_id.h"
#include "symbols/image_file.h"

#define DEBUG_DIR "/usr/lib/debug"

struct search {
	struct elf_file *file; /* receives the result */
	const struct search_paths *paths;
	char build_id[BUILD_ID_TEXT_SIZE]; /* what the file must have; empty for any */
	/* A further test, or NULL. It returns as ->result. */
	int (*suits)(const struct search *search, Elf *elf);
	void *context; /* for ->suits */
	const char *roots[4]; /* what stands for "/", in order; ends with NULL */
	char process_root[32];
	int result; /* as of image_file__open_debug() */
};

/* @pid is a process whose root is worth a look, or 0. */
void search__init(struct search *search, struct elf_file *file, const struct search_paths *paths,
		  const char *build_id, s32 pid);

/* The functions that follow do nothing once this is true. */
static inline bool search__is_over(const struct search *search)
{
	return !search->result || search->result == -ENOMEM;
}

/* Judges ->file, which was just opened with the result @err. */
void search__consider(struct search *search, int err);

void search__try(struct search *search, const char *format, ...) PRINTF(2, 3);

/* Tries an absolute path under each root. */
void search__try_roots(struct search *search, const char *format, ...) PRINTF(2, 3);

/* Tries the file @name of the build id's entry in perf's cache. */
void search__try_cache(struct search *search, const char *name);

/* Tries the files of --debug-dir that have the build id; or whose path ends with @suffix. */
void search__try_debug_dirs(struct search *search);
void search__try_debug_dirs_for(struct search *search, const char *suffix);

/* Tries /usr/lib/debug/.build-id. */
void search__try_build_id(struct search *search);

/* Asks the servers in $DEBUGINFOD_URLS, if any, for the "executable" or the "debuginfo". */
void search__try_debuginfod(struct search *search, const char *what);

/* The path of the copy that they gave, to be freed, or NULL. @source goes with @what "source". */
char *debuginfod__find(const char *what, const char *build_id, const char *source);

/* Tries all the places of vmlinux or of a module. */
void search__try_kernel(struct search *search, const struct image_ref *ref);

bool image_ref__is_core_kernel(const struct image_ref *ref);

/* The length of @path without the " (deleted)" that the kernel may have added. */
int path__undeleted_length(const char *path);

/* The file that dwz moved the shared DWARF of @debug to. @link is the section that names it. */
int image_file__open_alt(struct elf_file *file, const struct search_paths *paths,
			 const struct image_ref *ref, const struct elf_file *debug,
			 const Elf_Data *link);

#endif
