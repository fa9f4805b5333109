/* SPDX-License-Identifier: GPL-2.0-only */
/* An ELF file in memory: one stretch of code, and one FDE that covers its start. */
#ifndef FLAME_TESTS_UNIT_CFI_IMAGE_H
#define FLAME_TESTS_UNIT_CFI_IMAGE_H

#include <dwarf.h>
#include <string.h>

#include "unwind/arch.h"

#define CFI_IMAGE_BASE 0x400000
#define CFI_IMAGE_NAMES "\0.eh_frame\0.text\0.plt\0.debug_frame"

struct cfi_image {
	Elf64_Ehdr header;
	Elf64_Phdr segment, table_segment;
	Elf64_Shdr sections[4];
	char names[48];
	u8 code[512];
	struct {
		u8 version, pointer_encoding, count_encoding, table_encoding;
		s32 pointer, count;
		struct {
			s32 start, fde;
		} pairs[2];
	} table;
	struct __attribute__((packed)) {
		u32 cie_length, cie_id;
		u8 version;
		char augmentation[3];
		u8 code_factor, data_factor, return_column, cie_extra;
		u32 fde_length, cie_distance;
		u64 start, size;
		u8 fde_extra;
		u8 program[511];
	} cfi;
};

#define CFI_IMAGE_CODE offsetof(struct cfi_image, code)
#define CFI_IMAGE_COVERED 256

/* Offsets in @program count words down from the CFA, as compilers' do. */
static inline void cfi_image__init(struct cfi_image *image, const struct unwind_arch *arch,
				   const void *program, size_t size)
{
	const u8 order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB;

	*image = (struct cfi_image){
		.header = { .e_ident = { 0x7f, 'E', 'L', 'F', ELFCLASS64, order, EV_CURRENT },
			    .e_type = ET_EXEC,
			    .e_machine = arch->elf_machine,
			    .e_phoff = offsetof(struct cfi_image, segment),
			    .e_phnum = 1,
			    .e_shoff = offsetof(struct cfi_image, sections),
			    .e_shnum = 4,
			    .e_shstrndx = 1 },
		.segment = { .p_type = PT_LOAD,
			     .p_vaddr = CFI_IMAGE_BASE,
			     .p_filesz = sizeof(*image) },
		.sections = { [1] = { .sh_type = SHT_STRTAB,
				      .sh_offset = offsetof(struct cfi_image, names),
				      .sh_size = sizeof(image->names) },
			      [2] = { .sh_name = 1,
				      .sh_type = SHT_PROGBITS,
				      .sh_offset = offsetof(struct cfi_image, cfi),
				      .sh_size = sizeof(image->cfi) },
			      [3] = { .sh_name = 11,
				      .sh_type = SHT_PROGBITS,
				      .sh_addr =
					      CFI_IMAGE_BASE + CFI_IMAGE_CODE + CFI_IMAGE_COVERED,
				      .sh_size = 64 } },
		.names = CFI_IMAGE_NAMES,
		.cfi = { .cie_length = 12,
			 .version = 1,
			 .augmentation =
				 "zB", /* a letter that changes nothing; "zS" is a signal frame */
			 .code_factor = 1,
			 .data_factor = 0x80 - arch->word,
			 .return_column = arch->lr ?: arch->pc,
			 .fde_length = sizeof(image->cfi) - 20,
			 .cie_distance = 20,
			 .start = CFI_IMAGE_BASE + CFI_IMAGE_CODE,
			 .size = CFI_IMAGE_COVERED },
	};
	memcpy(image->cfi.program, program, size);
}

/* Makes the 64 bytes that follow the covered code a .plt. */
static inline void cfi_image__add_plt(struct cfi_image *image)
{
	image->sections[3].sh_name = 17;
}

static inline void cfi_image__use_debug_frame(struct cfi_image *image)
{
	image->sections[2].sh_name = 22;
	image->cfi.cie_id = UINT32_MAX;
	image->cfi.cie_distance = 0;
}

/* Has the FDE found through a search table, as in a file that has no section headers. */
static inline void cfi_image__add_table(struct cfi_image *image)
{
	const s32 at = offsetof(struct cfi_image, table);

	image->sections[2].sh_name = 0;
	image->header.e_phnum = 2;
	image->table_segment = (Elf64_Phdr){ .p_type = PT_GNU_EH_FRAME,
					     .p_offset = at,
					     .p_vaddr = CFI_IMAGE_BASE + at,
					     .p_filesz = sizeof(image->table) };
	image->table = (typeof(image->table)){
		.version = 1,
		.pointer_encoding = DW_EH_PE_pcrel | DW_EH_PE_sdata4,
		.count_encoding = DW_EH_PE_udata4,
		.table_encoding = DW_EH_PE_datarel | DW_EH_PE_sdata4,
		.pointer = (s32)offsetof(struct cfi_image, cfi) - at - 4,
		.count = 1,
		.pairs = { { (s32)CFI_IMAGE_CODE - at,
			     (s32)offsetof(struct cfi_image, cfi.fde_length) - at } },
	};
}

static inline Elf *cfi_image__open(struct cfi_image *image)
{
	elf_version(EV_CURRENT);
	return elf_memory((char *)image, sizeof(*image));
}

#endif
