/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Tells whether libdw can afford to run an entry of CFI. It allocates up to the highest
 * register that a program names, 2 GB at most, and again for each remembered state.
 */
#ifndef FLAME_UNWIND_CFI_ENTRY_H
#define FLAME_UNWIND_CFI_ENTRY_H

#include <elfutils/libdw.h>

#include "base/types.h"

#define CFI_MAX_REGISTERS 256
#define CFI_MAX_STATES 256
#define CFI_MAX_CIE_SIZE 1024

struct cfi_section {
	const u8 *ident; /* of the ELF file */
	Elf_Data data;
	bool is_eh_frame;
};

/*
 * For an FDE, this covers its CIE. What libdw cannot parse it does not run, so that is safe.
 * Sets @next as dwarf_next_cfi() does.
 */
bool cfi_entry__is_safe(struct cfi_section *section, Dwarf_Off offset, Dwarf_Off *next);

#endif
