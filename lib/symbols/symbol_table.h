/* SPDX-License-Identifier: GPL-2.0-only */
/* The code symbols of one image, by address. All zeros is an empty table. */
#ifndef FLAME_SYMBOLS_SYMBOL_TABLE_H
#define FLAME_SYMBOLS_SYMBOL_TABLE_H

#include <gelf.h>

#include "base/outbuf.h"
#include "base/string_pool.h"
#include "symbols/work_quota.h"

struct symbol {
	u64 start, end;
	const char *name; /* points into the file, which must outlive the table */
	u32 outer; /* once sorted: an earlier symbol that reaches past the start, plus one */
	u32 order;
	u8 binding;
	bool sized;
	bool indirect; /* an STT_GNU_IFUNC */
	bool stub; /* the name is that of the function which it jumps to */
};

struct symbol_table {
	ARRAY(struct symbol);
	u32 nr_labels; /* those that sorting has moved behind the last symbol */
	struct string_pool names; /* for symbol_table__address() */
	ARRAY(u64) addresses; /* by the ids of ->names */
};

/* These return 0 or -ENOMEM. Sort after adding, and before any look-up. */
int symbol_table__add_file(struct symbol_table *table, Elf *elf);
int symbol_table__add_stubs(struct symbol_table *stubs, const struct symbol_table *functions,
			    Elf *code);
void symbol_table__sort(struct symbol_table *table);

void symbol_table__exit(struct symbol_table *table);

/* The first of the aliases that cover @address, or NULL. */
const struct symbol *symbol_table__find(const struct symbol_table *table, u64 address);

/* Appends the readable name of the alias of @first that perf would choose. */
void symbol_table__name(const struct symbol_table *table, const struct symbol *first,
			struct work_quota *quota, struct outbuf *out);

/* Where the symbol @name starts. Returns 0, -ENOENT (also if there are several) or -ENOMEM. */
int symbol_table__address(struct symbol_table *table, const char *name, u64 *address);

#endif
