// SPDX-License-Identifier: GPL-2.0-only
#include "elf/debug_sections.h"

#include <libdeflate.h>
#include <string.h>
#include <sys/mman.h>
#include <zstd.h>

#include "base/pages.h"
#include "elf/sections.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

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

/* Some versions of libdw read the raw data, and some the other. */
static bool set_bytes(Elf_Scn *section, GElf_Shdr *header, struct byte_range bytes)
{
	Elf_Data *raw = elf_rawdata(section, NULL), *data = elf_getdata(section, NULL);

	if (!raw || !data)
		return false;
	raw->d_buf = data->d_buf = (void *)bytes.at;
	raw->d_size = data->d_size = header->sh_size = byte_range__size(bytes);
	raw->d_type = data->d_type = ELF_T_BYTE;
	return true;
}

/* Not elf_compress(): that takes twice as long, and knows zstd only from 0.189. */
static int inflate_section(struct inflated *inflated, Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t skip = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
	Elf_Data *raw = elf_rawdata(section, NULL);
	GElf_Chdr packing;

	if (!raw || !gelf_getchdr(section, &packing) || !packing.ch_size)
		return -ENOENT;

	u8 *bytes = array__reserve(inflated, 1) ? NULL : allocate_section(packing.ch_size);

	if (!bytes)
		return -ENOMEM;
	inflated->at[inflated->nr++] = bytes;
	inflated->size += packing.ch_size;

	int err = unpack(packing.ch_type, (char *)raw->d_buf + skip, raw->d_size - skip, bytes,
			 packing.ch_size);

	if (err ||
	    !set_bytes(section, header, (struct byte_range){ bytes, bytes + packing.ch_size }))
		return err ?: -ENOENT;
	header->sh_flags &= ~(u64)SHF_COMPRESSED;
	return 0;
}

static bool is_old_kind(const char *name)
{
	return !strncmp(name, ".zdebug_", 8);
}

/* libdw knows .gnu_debugaltlink with several prefixes and a suffix too. */
static bool is_link(const char *name)
{
	return strstr(name, "gnu_debugaltlink");
}

static bool is_of_kind(const char *name, const char *kind)
{
	return is_old_kind(name) ? !strcmp(name + 8, kind) :
				   !strncmp(name, ".debug_", 7) && !strcmp(name + 7, kind);
}

/* Some versions of libdw hand out a last string that has no end. */
static bool is_open_ended(Elf_Scn *section, const char *name)
{
	if (strcmp(name, ".debug_str") != 0 && strcmp(name, ".debug_line_str") != 0 &&
	    strcmp(name, ".debug_str.dwo") != 0)
		return false;

	Elf_Data *data = elf_getdata(section, NULL);

	return data && data->d_buf && data->d_size && ((char *)data->d_buf)[data->d_size - 1];
}

/* Takes the first section of each kind, so that libdw cannot choose otherwise than we do. */
static bool is_needed(const char *name, const GElf_Shdr *header, const char *const *kinds,
		      u32 *taken)
{
	for (u32 i = 0; kinds[i] && header->sh_size && !(header->sh_flags & SHF_GROUP); i++) {
		if (!(*taken & 1U << i) && is_of_kind(name, kinds[i])) {
			*taken |= 1U << i;
			return true;
		}
	}
	return false;
}

static int prepare_section(struct inflated *inflated, Elf *elf, Elf_Scn *section, const char *name,
			   GElf_Shdr *header)
{
	bool flagged = header->sh_flags & SHF_COMPRESSED;

	/* That is how inflation__limit() leaves one. */
	if (header->sh_type == SHT_NOBITS)
		return flagged || is_old_kind(name) ? -EFBIG : 0;
	/* libdw would inflate it a second time, past any limit. */
	if (flagged && is_old_kind(name))
		return -ENOENT;

	int err = flagged ? inflate_section(inflated, elf, section, header) : 0;

	return err ?: is_open_ended(section, name) ? -ENOENT : 0;
}

int debug_sections__prepare(Elf *elf, const char *const *kinds, struct inflated *inflated)
{
	GElf_Shdr header;
	u32 taken = 0;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		const char *name = elf__section_name(elf, section, &header);
		int err = 0;

		if (is_needed(name, &header, kinds, &taken))
			err = prepare_section(inflated, elf, section, name, &header);
		else if (strstr(name, "debug_") || is_link(name))
			header.sh_type = SHT_NOBITS;
		else
			continue;
		if (err || !gelf_update_shdr(section, &header))
			return err ?: -ENOENT;
	}
	return 0;
}

Elf_Scn *debug_sections__find(Elf *elf, const char *kind)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (is_of_kind(elf__section_name(elf, section, &header), kind) &&
		    header.sh_type != SHT_NOBITS && header.sh_size)
			return section;
	}
	return NULL;
}

struct byte_range debug_sections__bytes(Elf *elf, const char *kind)
{
	Elf_Data *data = elf_getdata(debug_sections__find(elf, kind), NULL);

	if (!data || !data->d_buf)
		return (struct byte_range){};
	return (struct byte_range){ data->d_buf, (const u8 *)data->d_buf + data->d_size };
}

void debug_sections__narrow(Elf *elf, const char *kind, u64 offset, u64 size)
{
	struct byte_range part = byte_range__from(debug_sections__bytes(elf, kind), offset);
	Elf_Scn *section = debug_sections__find(elf, kind);
	GElf_Shdr header;

	byte_range__limit(&part, size);
	if (!gelf_getshdr(section, &header) || !set_bytes(section, &header, part))
		return;
	if (!header.sh_size)
		header.sh_name = 0;
	gelf_update_shdr(section, &header);
}

bool debug_sections__has_link(Elf *elf)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (is_link(elf__section_name(elf, section, &header)))
			return true;
	}
	return false;
}

void inflated__exit(struct inflated *inflated)
{
	array__for_each(bytes, inflated)
		free(*bytes);
	array__exit(inflated);
}
