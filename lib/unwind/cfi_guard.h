/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps libdw from unsafe CFI. libdw does not say which entry it will run, so the guard
 * finds it in the same way. With a search table, an entry is checked when it is first
 * used. Without one libdw reads through the section, which then stands or falls whole.
 */
#ifndef FLAME_UNWIND_CFI_GUARD_H
#define FLAME_UNWIND_CFI_GUARD_H

#include "unwind/cfi_entry.h"

/* All zeros has no entry. */
struct cfi_guard {
	struct cfi_section section;
	const u8 *table; /* pairs of a function's start and its FDE, relative to @table_base */
	u32 nr_pairs;
	u64 table_base, section_address;
	u8 *verdicts; /* one for each pair */
	u8 whole_verdict;
};

/* For what dwarf_getcfi_elf() reads. Returns 0 or -ENOMEM. */
int cfi_guard__init_eh_frame(struct cfi_guard *guard, Elf *file);
void cfi_guard__init_debug_frame(struct cfi_guard *guard, Elf *file, const Elf_Data *contents);
void cfi_guard__exit(struct cfi_guard *guard);

/*
 * To be asked before every dwarf_cfi_addrframe(). Returns 0 if that may be called, -ENOENT
 * if there is no entry, or -EFBIG if the entry is past a limit or malformed.
 */
int cfi_guard__check(struct cfi_guard *guard, u64 address);

#endif
