/* SPDX-License-Identifier: GPL-2.0-only */
/* The DWARF of one image, and which compile unit describes an address. */
#ifndef FLAME_SYMBOLS_DEBUG_INFO_H
#define FLAME_SYMBOLS_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "elf/debug_sections.h"
#include "symbols/image_file.h"
#include "symbols/line_table.h"
#include "symbols/work_pool.h"

/* libdw fills caches without a lock, so each thread reads through a handle of its own. */
struct dwarf_reader {
	Dwarf *dwarf, *alt;
	bool busy;
};

struct unit_range {
	u64 start, end;
	Dwarf_Off unit; /* of its top DIE */
};

struct debug_info {
	Elf *elf; /* the caller's; NULL if there is no usable DWARF */
	const char *path; /* of that */
	const struct search_paths *paths;
	const struct image_ref *ref;
	struct elf_file alt;
	u64 code_start; /* ranges below it are of code that the linker discarded */
	struct inflated inflated;
	struct line_sections lines;
	struct byte_range addresses, range_lists; /* what split units refer to */
	ARRAY(struct unit_range) ranges; /* sorted and disjoint */
	u64 ranges_left; /* each takes bytes of the file, unless units are made to share them */
	bool all_units; /* ->ranges has the units that .debug_aranges leaves out, too */
	pthread_mutex_t lock;
	struct dwarf_reader readers[MAX_WORKERS];
};

/*
 * Inflates what is needed of @file. The arguments must outlive @info. Returns 0, -ENOENT, -EFBIG
 * if that is too much, or -ENOMEM. debug_info__exit() is safe after each, and on all zeros.
 */
int debug_info__init(struct debug_info *info, const struct elf_file *file,
		     const struct search_paths *paths, const struct image_ref *ref, bool lines);
void debug_info__exit(struct debug_info *info);

/* Sets *@unit, to 0 if there is none. For one thread at a time. Returns as above. */
int debug_info__find_unit(struct debug_info *info, u64 address, Dwarf_Off *unit);

/* About how many bytes a unit from debug_info__find_unit() has, or -ENOMEM. */
int debug_info__unit_size(struct debug_info *info, Dwarf_Off unit);

/*
 * Calls @read with a handle that no other thread is using. Returns its result,
 * or -ENOMEM, for which libdw may leave @read at any point: it must keep what it
 * allocates in @context.
 */
int debug_info__read(struct debug_info *info, int (*read)(Dwarf *dwarf, void *context),
		     void *context);

/* The same with a handle of the caller's, from dwarf__begin(). */
int dwarf__read(Dwarf *dwarf, int (*read)(Dwarf *dwarf, void *context), void *context);

/* Sets *@dwarf, unless that is done or @elf is NULL. Returns 0, -ENOENT or -ENOMEM. */
int dwarf__begin(Elf *elf, Dwarf **dwarf);

#endif
