/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the inlined calls and source lines of many addresses, in one pass over each unit. */
#ifndef FLAME_SYMBOLS_UNIT_H
#define FLAME_SYMBOLS_UNIT_H

#include "symbols/debug_info.h"
#include "symbols/symbol_table.h"

#define MAX_INLINE_DEPTH 1024

/* A location that is to be resolved. */
struct hit {
	u64 address; /* as linked */
	Dwarf_Off unit; /* 0 if none */
	location_id location;
	bool after_call; /* the address is one byte before a return address */
	u8 state; /* an enum location_state */
	string_id symbol; /* its name from the symbol table, or 0 */
	u32 scope; /* the innermost one, or 0 */
	string_id file;
	u32 line;
};

/* A function's code, or a call that was inlined there. An outer scope has a lower index. */
struct scope {
	u32 outer; /* 0 for the function itself */
	string_id name;
	string_id call_file;
	u32 call_line;
};

/* Some hits of one image, sorted by unit and address, and what was found for them. */
struct hit_batch {
	struct hit *hits;
	u32 nr_hits;
	struct string_pool strings; /* all ids above are of this pool; 0 is "" */
	ARRAY(struct scope) scopes; /* 0 is none */
	struct work_quota quota;
	bool too_large; /* a .dwo file would inflate too far */
};

/* Fills the scopes, files and lines of @batch. Returns 0 or -ENOMEM. */
int hit_batch__read_units(struct hit_batch *batch, struct debug_info *info,
			  const struct symbol_table *symbols, bool inlines, bool lines);

#endif
