// SPDX-License-Identifier: GPL-2.0-only
#include "elf/sections.h"

#include <string.h>

const char *elf__section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	const char *name = NULL;
	size_t names;

	if (!gelf_getshdr(section, header))
		*header = (GElf_Shdr){};
	else if (!elf_getshdrstrndx(elf, &names))
		name = elf_strptr(elf, names, header->sh_name);
	return name ?: "";
}

Elf_Scn *elf__find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!strcmp(elf__section_name(elf, section, header), name) &&
		    header->sh_type != SHT_NOBITS && header->sh_size)
			return section;
	}
	return NULL;
}

bool elf__is_big_endian(Elf *elf)
{
	return elf_getident(elf, NULL)[EI_DATA] == ELFDATA2MSB;
}

bool elf__lacks_code(Elf *elf)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!strcmp(elf__section_name(elf, section, &header), ".text"))
			return header.sh_type == SHT_NOBITS;
	}
	return false;
}

bool elf__has_dwarf(Elf *elf)
{
	GElf_Shdr header;

	return elf__find_section(elf, ".debug_info", &header) ||
	       elf__find_section(elf, ".zdebug_info", &header);
}

bool elf__has_symtab(Elf *elf)
{
	GElf_Shdr header;

	return elf__find_section(elf, ".symtab", &header);
}
