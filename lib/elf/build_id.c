// SPDX-License-Identifier: GPL-2.0-only
#include "elf/build_id.h"

#include <elfutils/libdwelf.h>
#include <stdio.h>

#include "base/types.h"

void build_id__format(char text[BUILD_ID_TEXT_SIZE], const void *bytes, size_t size)
{
	text[0] = 0;
	for (size_t i = 0; size <= BUILD_ID_TEXT_SIZE / 2 && i < size; i++)
		snprintf(text + 2 * i, 3, "%02x", ((const u8 *)bytes)[i]);
}

void elf__build_id(Elf *elf, char text[BUILD_ID_TEXT_SIZE])
{
	const void *bytes = NULL;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	build_id__format(text, bytes, size > 0 ? size : 0);
}
