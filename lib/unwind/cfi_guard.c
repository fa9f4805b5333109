// SPDX-License-Identifier: GPL-2.0-only
#include "unwind/cfi_guard.h"

#include <dwarf.h>
#include <endian.h>
#include <errno.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "elf/elf_file.h"
#include "elf/sections.h"

enum verdict {
	UNCHECKED,
	SAFE,
	UNSAFE
};

/* Offsets in .eh_frame_hdr, in the one form that linkers write. */
enum {
	HEADER_VERSION,
	HEADER_POINTER_ENCODING,
	HEADER_COUNT_ENCODING,
	HEADER_TABLE_ENCODING,
	HEADER_POINTER,
	HEADER_COUNT = 8,
	HEADER_TABLE = 12
};

#define PAIR_SIZE 8

static s64 read_s32(const struct cfi_guard *guard, const u8 *at)
{
	u32 value;

	memcpy(&value, at, sizeof(value));
	return (s32)(guard->section.ident[EI_DATA] == ELFDATA2MSB ? be32toh(value) :
								    le32toh(value));
}

/* Takes the table, if there is one, and where it says .eh_frame is. False for another form. */
static bool read_header(struct cfi_guard *guard, const Elf_Data *data, u64 address)
{
	const u8 *bytes = data ? data->d_buf : NULL;

	if (!bytes || data->d_size < HEADER_COUNT || bytes[HEADER_VERSION] != 1 ||
	    bytes[HEADER_POINTER_ENCODING] != (DW_EH_PE_pcrel | DW_EH_PE_sdata4))
		return false;
	guard->section_address = address + HEADER_POINTER + read_s32(guard, bytes + HEADER_POINTER);
	if (bytes[HEADER_COUNT_ENCODING] == DW_EH_PE_omit)
		return true;
	if (data->d_size < HEADER_TABLE || bytes[HEADER_COUNT_ENCODING] != DW_EH_PE_udata4 ||
	    bytes[HEADER_TABLE_ENCODING] != (DW_EH_PE_datarel | DW_EH_PE_sdata4))
		return false;
	guard->table = bytes + HEADER_TABLE;
	guard->table_base = address;
	guard->nr_pairs = read_s32(guard, bytes + HEADER_COUNT);
	return guard->nr_pairs <= (data->d_size - HEADER_TABLE) / PAIR_SIZE;
}

static Elf_Data *refuse(struct cfi_guard *guard)
{
	guard->whole_verdict = UNSAFE;
	return NULL;
}

static Elf_Data *from_segment(struct cfi_guard *guard, Elf *file)
{
	GElf_Phdr segment;
	size_t size;

	for (int i = 0; gelf_getphdr(file, i, &segment); i++) {
		if (segment.p_type != PT_GNU_EH_FRAME)
			continue;

		Elf_Data *header = elf_getdata_rawchunk(file, (s64)segment.p_offset,
							segment.p_filesz, ELF_T_BYTE);

		if (!read_header(guard, header, segment.p_vaddr) || !elf_rawfile(file, &size))
			return refuse(guard);

		u64 offset = guard->section_address - segment.p_vaddr + segment.p_offset;

		return elf_getdata_rawchunk(file, (s64)offset, size - offset, ELF_T_BYTE);
	}
	return NULL;
}

/* libdw takes the first .eh_frame, and the last header before it if that points there. */
static Elf_Data *find_eh_frame(struct cfi_guard *guard, Elf *file)
{
	Elf_Data *table = NULL;
	u64 table_address = 0;
	size_t names;

	if (elf_getshdrstrndx(file, &names))
		return NULL;
	for (Elf_Scn *section = NULL; names && (section = elf_nextscn(file, section));) {
		GElf_Shdr header;
		const char *name = elf__section_name(file, section, &header);

		if (!strcmp(name, ".eh_frame_hdr")) {
			table = elf_rawdata(section, NULL);
			table_address = header.sh_addr;
		} else if (!strcmp(name, ".eh_frame")) {
			if (table && table->d_buf && !read_header(guard, table, table_address))
				return refuse(guard);
			if (guard->section_address != header.sh_addr)
				guard->nr_pairs = 0;
			return elf_rawdata(section, NULL);
		}
	}
	return from_segment(guard, file);
}

int cfi_guard__init_eh_frame(struct cfi_guard *guard, Elf *file)
{
	*guard = (struct cfi_guard){ .section = { .ident = (u8 *)elf_getident(file, NULL),
						  .is_eh_frame = true } };
	errno = 0;

	Elf_Data *contents = find_eh_frame(guard, file);

	if (!contents)
		return libelf__error(0);
	if (guard->nr_pairs && !(guard->verdicts = calloc(guard->nr_pairs, 1)))
		return -ENOMEM;
	guard->section.data = *contents;
	return 0;
}

void cfi_guard__init_debug_frame(struct cfi_guard *guard, Elf *file, const Elf_Data *contents)
{
	*guard = (struct cfi_guard){ .section = { .ident = (u8 *)elf_getident(file, NULL),
						  .data = *contents } };
}

void cfi_guard__exit(struct cfi_guard *guard)
{
	free(guard->verdicts);
}

static u64 table_address(const struct cfi_guard *guard, size_t pair, bool of_fde)
{
	return guard->table_base +
	       read_s32(guard, guard->table + pair * PAIR_SIZE + (of_fde ? PAIR_SIZE / 2 : 0));
}

/* The table may not be sorted, so this has to probe the very pairs that libdw does. */
static s64 find_pair(const struct cfi_guard *guard, u64 address)
{
	for (size_t low = 0, high = guard->nr_pairs; low < high;) {
		size_t middle = (low + high) / 2;

		if (address < table_address(guard, middle, false))
			high = middle;
		else if (middle + 1 == guard->nr_pairs ||
			 address < table_address(guard, middle + 1, false))
			return (s64)middle;
		else
			low = middle + 1;
	}
	return -1;
}

static enum verdict check_whole(struct cfi_section *section)
{
	for (Dwarf_Off offset = 0, next = 0; offset < section->data.d_size; offset = next) {
		if (!cfi_entry__is_safe(section, offset, &next))
			return UNSAFE;
		if (next == offset)
			break;
	}
	return SAFE;
}

int cfi_guard__check(struct cfi_guard *guard, u64 address)
{
	if (!guard->section.data.d_buf)
		return guard->whole_verdict == UNSAFE ? -EFBIG : -ENOENT;
	if (!guard->nr_pairs) {
		if (guard->whole_verdict == UNCHECKED)
			guard->whole_verdict = check_whole(&guard->section);
		return guard->whole_verdict == SAFE ? 0 : -EFBIG;
	}

	s64 pair = find_pair(guard, address);

	if (pair < 0)
		return -ENOENT;
	if (guard->verdicts[pair] == UNCHECKED) {
		Dwarf_Off offset = table_address(guard, pair, true) - guard->section_address, next;

		guard->verdicts[pair] =
			cfi_entry__is_safe(&guard->section, offset, &next) ? SAFE : UNSAFE;
	}
	return guard->verdicts[pair] == SAFE ? 0 : -EFBIG;
}
