/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives each location of a profile its frames: functions, inlines and lines.
 * Files are opened on other threads from the moment an image is added, but the
 * profile is touched only by the calls below, and in a fixed order.
 */
#ifndef FLAME_SYMBOLS_SYMBOLIZER_H
#define FLAME_SYMBOLS_SYMBOLIZER_H

#include "elf/language.h"
#include "profile/copier.h"
#include "symbols/image_file.h"

struct symbolizer;

enum image_state {
	IMAGE_HAS_DEBUG_INFO,
	IMAGE_NO_DEBUG_INFO, /* the file was found, but no DWARF was read */
	IMAGE_NO_DEBUG_FILE, /* the same, though it names a file that has it */
	IMAGE_TOO_LARGE, /* some of its symbols or DWARF would inflate too far, or take too long */
	IMAGE_NOT_FOUND,
	IMAGE_CHANGED, /* the file at its path has another build id */
	IMAGE_REWRITTEN, /* one of its files was written over while we had it open */
};

/* Of a location in an image that has debug info. */
enum location_state {
	LOCATION_DESCRIBED,
	LOCATION_NO_UNIT, /* its own source file was built without */
	LOCATION_NO_SPLIT_UNIT, /* its .dwo or .dwp file was not found */
};

/*
 * @paths must outlive the symbolizer. With neither @inlines nor @lines, no DWARF
 * is read. NULL when out of memory.
 */
struct symbolizer *symbolizer__new(const struct search_paths *paths, bool inlines, bool lines);

/* Takes some milliseconds per large file, so it is best left until the result is out. */
void symbolizer__free(struct symbolizer *symbolizer);

/* Starts early on an image that is going to be added. @ref is copied. Returns 0 or -ENOMEM. */
int symbolizer__expect(struct symbolizer *symbolizer, const struct image_ref *ref);

/* Once per image that is code; @ref is copied. Returns 0 or -ENOMEM. */
int symbolizer__add_image(struct symbolizer *symbolizer, image_id image,
			  const struct image_ref *ref);

/*
 * What the caller knows of a location: the symbol that covers it, and how far
 * in. It names kernel code, and code whose file we cannot find. @symbol
 * is copied. Returns 0 or -ENOMEM.
 */
int symbolizer__hint(struct symbolizer *symbolizer, location_id location, const char *symbol,
		     u32 distance);

/*
 * Fills ->frame of every location of @profile that has none. More may be added afterwards,
 * and named by another call. Returns 0 or -ENOMEM.
 */
int symbolizer__name(struct symbolizer *symbolizer, struct profile *profile);

/* Straight after that: keeps what it has of the rows that were copied. Returns 0 or -ENOMEM. */
int symbolizer__renumber(struct symbolizer *symbolizer, const struct copier *copier);

/* Valid after symbolizer__name(). */
enum image_state symbolizer__image_state(const struct symbolizer *symbolizer, image_id image);
enum language symbolizer__language(const struct symbolizer *symbolizer, image_id image);
enum location_state symbolizer__location_state(const struct symbolizer *symbolizer,
					       location_id location);

#endif
