/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gets the debug sections of a file ready for libdw, which would inflate all that it knows
 * and open whatever a link names. Those that are needed are inflated, the others hidden.
 */
#ifndef FLAME_ELF_DEBUG_SECTIONS_H
#define FLAME_ELF_DEBUG_SECTIONS_H

#include <libelf.h>

#include "base/array.h"
#include "elf/byte_range.h"

/* Memory that the sections point into. All zeros is none. */
struct inflated {
	ARRAY(void *);
	size_t size; /* of them all */
};

/*
 * Once for a file from elf_file.h, which has bounded its sections. @kinds ends with NULL, and
 * has "info" for .debug_info. Returns 0, -ENOENT for a corrupt section, -EFBIG for one that
 * would inflate too far, or -ENOMEM.
 */
int debug_sections__prepare(Elf *elf, const char *const *kinds, struct inflated *inflated);

/*
 * The section of that kind, or NULL. One of the old kind, .zdebug_*, is inflated only by
 * dwarf_begin_elf().
 */
Elf_Scn *debug_sections__find(Elf *elf, const char *kind);

struct byte_range debug_sections__bytes(Elf *elf, const char *kind);

/* Leaves libdw only a part of a prepared section. If that is nothing, not even its name. */
void debug_sections__narrow(Elf *elf, const char *kind, u64 offset, u64 size);

/* Whether libdw, given the file unprepared, might open another: a FIFO or a device too. */
bool debug_sections__has_link(Elf *elf);

/* Once the file is no longer read. */
void inflated__exit(struct inflated *inflated);

#endif
