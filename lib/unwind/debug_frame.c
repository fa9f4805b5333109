// SPDX-License-Identifier: GPL-2.0-only
/*
 * dwarf_begin_elf() inflates every debug section of a file, which can take seconds.
 * So libdw is given an ELF object, made in memory, that has this section alone.
 */
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>

#include "elf/sections.h"
#include "unwind/debug_frame.h"

static Elf_Data *inflated_contents(Elf *file)
{
	GElf_Shdr header;
	Elf_Scn *section = elf__find_section(file, ".debug_frame", &header);

	if (section) {
		if (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0)
			return NULL;
	} else if ((section = elf__find_section(file, ".zdebug_frame", &header))) {
		/* This fails, harmlessly, if the section is inflated already. */
		elf_compress_gnu(section, 0, 0);
	}
	return elf_getdata(section, NULL);
}

static bool add_section(Elf *elf, u32 name, u32 type, const void *bytes, size_t size)
{
	GElf_Shdr header = { .sh_name = name, .sh_type = type, .sh_size = size };
	Elf_Scn *section = elf_newscn(elf);
	Elf_Data *data = elf_newdata(section);

	if (!data)
		return false;
	data->d_buf = (void *)bytes;
	data->d_size = size;
	return gelf_update_shdr(section, &header);
}

/* Written out and read back, since newer libdw takes only sections that came from a file. */
static Elf *wrap(Elf *file, const Elf_Data *data)
{
	static const char names[] = "\0.debug_frame";
	GElf_Ehdr header;
	int fd = gelf_getehdr(file, &header) ? memfd_create("debug_frame", MFD_CLOEXEC) : -1;

	if (fd < 0)
		return NULL;
	header.e_version = EV_CURRENT;
	header.e_shstrndx = 1;
	header.e_phnum = 0;

	Elf *elf = elf_begin(fd, ELF_C_WRITE, NULL);
	bool written = elf && gelf_newehdr(elf, gelf_getclass(file)) &&
		       gelf_update_ehdr(elf, &header) &&
		       add_section(elf, 0, SHT_STRTAB, names, sizeof(names)) &&
		       add_section(elf, 1, SHT_PROGBITS, data->d_buf, data->d_size) &&
		       elf_update(elf, ELF_C_WRITE) > 0;

	elf_end(elf);
	elf = written ? elf_begin(fd, ELF_C_READ_MMAP, NULL) : NULL;
	if (elf && elf_cntl(elf, ELF_C_FDREAD)) {
		elf_end(elf);
		elf = NULL;
	}
	close(fd);
	return elf;
}

bool debug_frame__init(struct debug_frame *frame, Elf *file)
{
	Elf_Data *data = inflated_contents(file);

	if (!data || !data->d_buf)
		return false;
	frame->elf = wrap(file, data);
	if (frame->elf) {
		frame->dwarf = dwarf_begin_elf(frame->elf, DWARF_C_READ, NULL);
		frame->cfi = dwarf_getcfi(frame->dwarf);
		cfi_guard__init_debug_frame(&frame->guard, file, data);
	}
	if (!frame->cfi)
		debug_frame__exit(frame);
	return frame->cfi;
}

void debug_frame__exit(struct debug_frame *frame)
{
	cfi_guard__exit(&frame->guard);
	dwarf_end(frame->dwarf);
	elf_end(frame->elf);
	*frame = (struct debug_frame){ 0 };
}
