// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/dwarf_sections.h"

#include <libdeflate.h>
#include <sys/mman.h>
#include <zstd.h>

#include "elf/sections.h"

#define HUGE_PAGE ((size_t)2 << 20)

#define MAX_INFLATED_SIZE UINT32_MAX

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

static bool is_needed(const char *kind, bool lines)
{
	static const char *const needed[] = { "abbrev", "addr",	       "aranges",
					      "info",	"line_str",    "rnglists",
					      "ranges", "str_offsets", "str" };

	for (size_t i = 0; i < ARRAY_SIZE(needed); i++) {
		if (!strcmp(kind, needed[i]))
			return true;
	}
	return !strcmp(kind, "types") || (lines && !strcmp(kind, "line"));
}

static int unpack(u32 method, const void *from, size_t from_size, void *to, size_t size)
{
	if (method == ELFCOMPRESS_ZSTD)
		return ZSTD_decompress(to, size, from, from_size) == size ? 0 : -ENOENT;

	struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();

	if (!inflater)
		return -ENOMEM;

	bool failed = libdeflate_zlib_decompress(inflater, from, from_size, to, size, NULL);

	libdeflate_free_decompressor(inflater);
	return failed ? -ENOENT : 0;
}

/* Faulting in small pages would take a third as long as the inflating. */
static void *allocate_section(size_t size)
{
	if (size < HUGE_PAGE / 4)
		return malloc(size);
	size = (size + HUGE_PAGE - 1) & -HUGE_PAGE;

	void *bytes = size ? aligned_alloc(HUGE_PAGE, size) : NULL;

	if (bytes)
		madvise(bytes, size, MADV_HUGEPAGE);
	return bytes;
}

/* Not elf_compress(): that takes twice as long, and knows zstd only from 0.189. */
static int inflate_section(struct inflated *inflated, Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t skip = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *data = elf_getdata(section, NULL);
	GElf_Chdr packing;

	if (!data || !gelf_getchdr(section, &packing) || !packing.ch_size ||
	    packing.ch_size > MAX_INFLATED_SIZE)
		return -ENOENT;

	void *bytes = array__reserve(inflated, 1) ? NULL : allocate_section(packing.ch_size);

	if (!bytes)
		return -ENOMEM;
	inflated->at[inflated->nr++] = bytes;
	inflated->size += packing.ch_size;

	int err = unpack(packing.ch_type, (char *)data->d_buf + skip, data->d_size - skip, bytes,
			 packing.ch_size);

	if (err)
		return err;
	data->d_buf = bytes;
	data->d_size = header->sh_size = packing.ch_size;
	data->d_type = ELF_T_BYTE;
	header->sh_flags &= ~(u64)SHF_COMPRESSED;
	return 0;
}

/* Some versions of libdw hand out a last string that has no end. */
static bool is_open_ended(Elf_Scn *section, const char *name)
{
	if (strcmp(name, ".debug_str") != 0 && strcmp(name, ".debug_line_str") != 0)
		return false;

	Elf_Data *data = elf_getdata(section, NULL);

	return data && data->d_buf && data->d_size && ((char *)data->d_buf)[data->d_size - 1];
}

/*
 * libdw inflates every section that it knows, and opens whatever a link names.
 * So what we do not need is marked as having no content.
 */
int dwarf_sections__prepare(Elf *elf, bool lines, struct inflated *inflated)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name = elf__section_name(elf, section, &header);
		const char *kind = strstr(name, "debug_");
		int err = 0;

		if (header.sh_type == SHT_NOBITS ||
		    (!kind && strcmp(name, ".gnu_debugaltlink") != 0))
			continue;
		if (!kind || !is_needed(kind + strlen("debug_"), lines))
			header.sh_type = SHT_NOBITS;
		else if (header.sh_flags & SHF_COMPRESSED)
			err = inflate_section(inflated, elf, section, &header);
		if (err)
			return err;
		if (!gelf_update_shdr(section, &header) || is_open_ended(section, name))
			return -ENOENT;
	}
	return 0;
}

static struct byte_range section_bytes(Elf *elf, const char *name, const char *old_name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(elf__find_section(elf, name, &header) ?:
					     elf__find_section(elf, old_name, &header),
				     NULL);

	if (!data || !data->d_buf)
		return (struct byte_range){};
	return (struct byte_range){ data->d_buf, (const u8 *)data->d_buf + data->d_size };
}

struct line_sections dwarf_sections__lines(Elf *elf)
{
	GElf_Ehdr header;

	return (struct line_sections){
		.line = section_bytes(elf, ".debug_line", ".zdebug_line"),
		.line_str = section_bytes(elf, ".debug_line_str", ".zdebug_line_str"),
		.str = section_bytes(elf, ".debug_str", ".zdebug_str"),
		.big_endian = gelf_getehdr(elf, &header) && header.e_ident[EI_DATA] == ELFDATA2MSB,
	};
}
