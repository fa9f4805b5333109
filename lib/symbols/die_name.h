/* SPDX-License-Identifier: GPL-2.0-only */
/* Names the functions of DWARF as their symbols would be named. */
#ifndef FLAME_SYMBOLS_DIE_NAME_H
#define FLAME_SYMBOLS_DIE_NAME_H

#include <elfutils/libdw.h>

#include "symbols/symbol_table.h"

/* A function that has code of its own, besides being inlined. */
struct function_copy {
	const void *origin;
	u64 address;
};

struct child_list {
	const void *parent;
	u32 first, nr; /* in ->children */
};

/* Caches for one libdw handle. All zeros but the first two members is a new one. */
struct die_namer {
	const struct symbol_table *symbols;
	struct work_quota *quota;
	TABLE(struct function_copy) copies;
	TABLE(struct child_list) lists;
	ARRAY(Dwarf_Die) children;
};

/* The value of the attribute @name. */
Dwarf_Word die__number(Dwarf_Die *die, unsigned int name, Dwarf_Word otherwise);
const char *die__string(Dwarf_Die *die, unsigned int name);

/* Replaces @die by the DIE that declares it: the same for all copies of a function. */
void die__to_origin(Dwarf_Die *die);

/* Tells of a function's own code, whose symbol is then its name. Returns 0 or -ENOMEM. */
int die_namer__add_copy(struct die_namer *namer, const Dwarf_Die *function, u64 address);

/* Appends the qualified name of @function, or nothing if it has none. Errors stay in @out. */
void die_namer__name(struct die_namer *namer, Dwarf_Die *function, struct outbuf *out);

void die_namer__exit(struct die_namer *namer);

#endif
