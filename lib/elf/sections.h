/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the sections of an ELF file by name. A NULL file has none. */
#ifndef FLAME_ELF_SECTIONS_H
#define FLAME_ELF_SECTIONS_H

#include <gelf.h>

#include "base/types.h"

/* Never NULL. Fills @header, with zeros if it cannot be read. */
const char *elf__section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);

/* The section of that name, if it has content. */
Elf_Scn *elf__find_section(Elf *elf, const char *name, GElf_Shdr *header);

bool elf__is_big_endian(Elf *elf);

/* A debug file lists the sections of code, but without their bytes. */
bool elf__lacks_code(Elf *elf);

bool elf__has_dwarf(Elf *elf);
bool elf__has_symtab(Elf *elf);

#endif
