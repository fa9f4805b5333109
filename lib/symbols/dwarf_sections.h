/* SPDX-License-Identifier: GPL-2.0-only */
/* Gets the sections of a file ready for libdw: inflates those we need, and hides the others. */
#ifndef FLAME_SYMBOLS_DWARF_SECTIONS_H
#define FLAME_SYMBOLS_DWARF_SECTIONS_H

#include <libelf.h>

#include "symbols/line_table.h"

/* Memory that the sections point into. Free each once the file is no longer read. */
struct inflated {
	ARRAY(void *);
	size_t size; /* of them all */
};

/* Returns 0, -ENOENT for a corrupt section, or -ENOMEM. */
int dwarf_sections__prepare(Elf *elf, bool lines, struct inflated *inflated);

/* Only after dwarf_begin_elf(), which inflates the old kind, .zdebug_*. */
struct line_sections dwarf_sections__lines(Elf *elf);

#endif
