/* SPDX-License-Identifier: GPL-2.0-only */
/* Build ids, in hex. */
#ifndef FLAME_ELF_BUILD_ID_H
#define FLAME_ELF_BUILD_ID_H

#include <libelf.h>

#define BUILD_ID_TEXT_SIZE (2 * 64 + 1)

/* Both leave @text empty if there is no id, or one too long. */
void build_id__format(char text[BUILD_ID_TEXT_SIZE], const void *bytes, size_t size);
void elf__build_id(Elf *elf, char text[BUILD_ID_TEXT_SIZE]);

#endif
