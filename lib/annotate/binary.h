/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of one image of a finished profile, found again by their build id. */
#ifndef FLAME_ANNOTATE_BINARY_H
#define FLAME_ANNOTATE_BINARY_H

#include "profile/listing.h"
#include "symbols/loaded_image.h"

/* A place that is filled in when the code is loaded: a slot of the GOT, or a module's operand. */
struct relocation {
	u64 address;
	u64 target; /* NO_ADDRESS if it is not code of this image */
	const char *name; /* for that case */
};

struct binary {
	const struct search_paths *paths;
	struct image_ref ref;
	struct loaded_image image;
	bool is_module;
	ARRAY(struct relocation) relocations; /* by address */
	s64 quota_left;
	struct work_quota quota;
};

/* Returns 0, also if there is no such file, or -ENOMEM. binary__exit() follows either. */
int binary__init(struct binary *binary, const struct search_paths *paths,
		 const struct profile *profile, image_id id);
void binary__exit(struct binary *binary);

/*
 * Sets the start, size and address of @listing to those of the symbol that holds @location,
 * one of its function's. Returns 0, -ENOENT or -ENOMEM.
 */
int binary__find_symbol(struct binary *binary, const struct profile *profile,
			const struct location *location, struct listing *listing);

/* The @size bytes of code at @address, or NULL. */
const u8 *binary__code(const struct binary *binary, u64 address, u32 size);

/* The symbol that covers @address, or NULL; and its name. */
const struct symbol *binary__symbol_at(const struct binary *binary, u64 address);
void binary__put_name(struct binary *binary, const struct symbol *symbol, struct outbuf *out);

/* The first relocation from @start up to @end, or NULL. */
const struct relocation *binary__relocation(const struct binary *binary, u64 start, u64 end);

#endif
