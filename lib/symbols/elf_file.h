/* SPDX-License-Identifier: GPL-2.0-only */
/* Opens and inspects one ELF file, whose name and content are not to be trusted. */
#ifndef FLAME_SYMBOLS_ELF_FILE_H
#define FLAME_SYMBOLS_ELF_FILE_H

#include <gelf.h>

#include "symbols/image_file.h"

#define BUILD_ID_TEXT_SIZE (2 * 64 + 1)

/*
 * A descriptor for reading, or -ENOENT. What is not a plain file with content,
 * such as a FIFO, a device or an attribute in sysfs, is never opened.
 */
int open_plain_file(const char *path);

/* These return 0, -ENOENT (also for what is not ELF) or -ENOMEM. */
int elf_file__open(struct image_file *file, const char *path);

/* Takes over @memory, which is from malloc(). */
int elf_file__adopt(struct image_file *file, void *memory, size_t size);

/* The symbols that @code keeps in .gnu_debugdata (MiniDebugInfo). */
int elf_file__open_mini(struct image_file *file, Elf *code);

/* Gives the sections of a kernel module addresses, and applies them to its DWARF. */
int elf_file__relocate(struct image_file *file);

/* Never NULL. Fills @header, with zeros if it cannot be read. */
const char *elf__section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);

/* The section of that name, if it has content. */
Elf_Scn *elf__find_section(Elf *elf, const char *name, GElf_Shdr *header);

bool elf__has_dwarf(Elf *elf);
bool elf__has_symtab(Elf *elf);

/* Both leave @text empty if there is no id, or one too long. */
void build_id__format(char text[BUILD_ID_TEXT_SIZE], const void *bytes, size_t size);
void elf__build_id(Elf *elf, char text[BUILD_ID_TEXT_SIZE]);

#endif
