/* SPDX-License-Identifier: GPL-2.0-only */
/* Names, inlined calls and lines from Go's own table, for a program that was stripped. */
#ifndef FLAME_SYMBOLS_GO_NAMES_H
#define FLAME_SYMBOLS_GO_NAMES_H

#include "elf/go_table.h"
#include "symbols/unit.h"

/* Both return 0 or -ENOMEM. */
int symbol_table__add_go(struct symbol_table *symbols, const struct go_table *table);

/* As hit_batch__read_units(). */
int hit_batch__read_go(struct hit_batch *batch, const struct go_table *table, bool inlines,
		       bool lines);

#endif
