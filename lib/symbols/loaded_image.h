/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files of one image say of it: its layout, its symbols and its DWARF. */
#ifndef FLAME_SYMBOLS_LOADED_IMAGE_H
#define FLAME_SYMBOLS_LOADED_IMAGE_H

#include "elf/go_table.h"
#include "symbols/debug_info.h"
#include "symbols/symbol_table.h"
#include "symbols/symbolizer.h"

/* What could not be found is empty. Addresses are those that the file was linked at. */
struct loaded_image {
	enum image_state state;
	enum language language;
	struct elf_file code, debug, mini;
	struct segments segments;
	u64 kernel_text; /* the address of _text in vmlinux, or NO_ADDRESS */
	struct symbol_table symbols, stubs;
	struct debug_info info;
	struct go_table go; /* read only where it stands in for symbols or DWARF */
};

/* Returns 0 or -ENOMEM. The exit is safe after either, keeps the enums, and may be repeated. */
int loaded_image__init(struct loaded_image *image, const struct search_paths *paths,
		       const struct image_ref *ref, bool inlines, bool lines);
void loaded_image__exit(struct loaded_image *image);

/* Sets *@unit, to 0 if there is none. For one thread at a time. Returns 0 or -ENOMEM. */
int loaded_image__find_unit(struct loaded_image *image, u64 address, Dwarf_Off *unit);

/* Of its files and what was inflated from them, in bytes. */
u64 loaded_image__size(const struct loaded_image *image);

/* Whether one of its files was written over since it was opened. */
bool loaded_image__was_rewritten(const struct loaded_image *image);

/* Sets *@address to that of @distance bytes into @symbol, or NO_ADDRESS. Returns 0 or -ENOMEM. */
int loaded_image__address_in(struct loaded_image *image, const char *symbol, u32 distance,
			     u64 *address);

#endif
