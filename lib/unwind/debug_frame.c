// SPDX-License-Identifier: GPL-2.0-only
/*
 * dwarf_begin_elf() inflates every debug section of a file, which can take seconds.
 * So libdw is given an ELF object, made in memory, that has this section alone.
 */
#include <gelf.h>

#include "symbols/elf_file.h"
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

bool debug_frame__init(struct debug_frame *frame, Elf *file)
{
	static const char names[] = "\0.debug_frame";
	Elf_Data *data = inflated_contents(file);
	GElf_Ehdr header;

	if (!data || !data->d_buf || !gelf_getehdr(file, &header))
		return false;
	header.e_shstrndx = 1;
	header.e_phnum = 0;
	frame->elf = elf_clone(file, ELF_C_EMPTY);
	if (frame->elf && gelf_newehdr(frame->elf, gelf_getclass(file)) &&
	    gelf_update_ehdr(frame->elf, &header) &&
	    add_section(frame->elf, 0, SHT_STRTAB, names, sizeof(names)) &&
	    add_section(frame->elf, 1, SHT_PROGBITS, data->d_buf, data->d_size)) {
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
