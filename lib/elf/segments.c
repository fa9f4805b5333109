// SPDX-License-Identifier: GPL-2.0-only
#include "elf/segments.h"

#include <gelf.h>
#include <unistd.h>

#include "elf/elf_file.h"

/* Real files have a few, and each look-up goes through them all. */
#define MAX_SEGMENTS 1024

int segments__read(struct segments *segments, Elf *elf)
{
	GElf_Phdr header;

	errno = 0;
	for (int i = 0; segments->nr < MAX_SEGMENTS && gelf_getphdr(elf, i, &header); i++) {
		struct segment segment = { header.p_offset, header.p_filesz, header.p_vaddr,
					   header.p_flags & PF_X };

		if (header.p_type == PT_LOAD && array__push(segments, segment) < 0)
			return -ENOMEM;
	}
	return segments->nr ? 0 : libelf__error(0);
}

int segments__read_path(struct segments *segments, const char *path)
{
	int fd = open_plain_file(path);

	if (fd < 0)
		return 0;
	libelf__start();

	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	int err = elf ? segments__read(segments, elf) : libelf__error(0);

	elf_end(elf);
	close(fd);
	return err;
}

u64 segments__address(const struct segments *segments, u64 offset)
{
	array__for_each(segment, segments) {
		if (offset - segment->offset < segment->size)
			return offset - segment->offset + segment->address;
	}
	return NO_ADDRESS;
}

u64 segments__offset(const struct segments *segments, u64 address)
{
	array__for_each(segment, segments) {
		if (address - segment->address < segment->size)
			return address - segment->address + segment->offset;
	}
	return NO_ADDRESS;
}
