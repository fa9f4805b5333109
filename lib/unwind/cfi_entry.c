// SPDX-License-Identifier: GPL-2.0-only
/* A form that libdw might divide into instructions otherwise than we do counts as unsafe. */
#include "unwind/cfi_entry.h"

#include <dwarf.h>
#include <string.h>

#define MAX_LEB128_SIZE 10
#define PRIMARY_OPCODE 0xc0

struct reader {
	const u8 *at, *end;
	u8 address_size;
};

/* r: a register that gets a rule; n: another number; b: a block; a: an address; digit: bytes */
static const char operands[DW_CFA_advance_loc][3] = {
	[DW_CFA_set_loc] = "a",
	[DW_CFA_advance_loc1] = "1",
	[DW_CFA_advance_loc2] = "2",
	[DW_CFA_advance_loc4] = "4",
	[DW_CFA_offset_extended] = "rn",
	[DW_CFA_restore_extended] = "r",
	[DW_CFA_undefined] = "r",
	[DW_CFA_same_value] = "r",
	[DW_CFA_register] = "rn",
	[DW_CFA_def_cfa] = "nn",
	[DW_CFA_def_cfa_register] = "n",
	[DW_CFA_def_cfa_offset] = "n",
	[DW_CFA_def_cfa_expression] = "b",
	[DW_CFA_expression] = "rb",
	[DW_CFA_offset_extended_sf] = "rn",
	[DW_CFA_def_cfa_sf] = "nn",
	[DW_CFA_def_cfa_offset_sf] = "n",
	[DW_CFA_val_offset] = "rn",
	[DW_CFA_val_offset_sf] = "rn",
	[DW_CFA_val_expression] = "rb",
	[DW_CFA_MIPS_advance_loc8] = "8",
	[DW_CFA_GNU_args_size] = "n",
	[DW_CFA_GNU_negative_offset_extended] = "rn",
};

static bool skip(struct reader *reader, u64 size)
{
	if (size > (size_t)(reader->end - reader->at))
		return false;
	reader->at += size;
	return true;
}

static bool read_number(struct reader *reader, u64 *value)
{
	*value = 0;
	for (u32 i = 0; i < MAX_LEB128_SIZE && reader->at < reader->end; i++) {
		*value |= (u64)(*reader->at & 0x7f) << 7 * i;
		if (!(*reader->at++ & 0x80))
			return true;
	}
	return false;
}

static bool skip_operand(struct reader *reader, char kind)
{
	u64 value;

	switch (kind) {
	case 'r':
		return read_number(reader, &value) && value < CFI_MAX_REGISTERS;
	case 'n':
		return read_number(reader, &value);
	case 'b':
		return read_number(reader, &value) && skip(reader, value);
	case 'a':
		return skip(reader, reader->address_size);
	default:
		return skip(reader, kind - '0');
	}
}

static bool is_safe_program(struct reader *reader)
{
	for (u32 states = 0; reader->at < reader->end;) {
		u8 opcode = *reader->at++;

		if (opcode & PRIMARY_OPCODE) {
			if ((opcode & PRIMARY_OPCODE) == DW_CFA_offset &&
			    !skip_operand(reader, 'n'))
				return false;
			continue;
		}
		if (opcode == DW_CFA_remember_state && ++states > CFI_MAX_STATES)
			return false;
		if (opcode == DW_CFA_restore_state && states)
			states--;
		for (const char *kind = operands[opcode]; *kind; kind++) {
			if (!skip_operand(reader, *kind))
				return false;
		}
	}
	return true;
}

/* 0 unless the size is fixed. */
static u8 encoded_size(u8 encoding, u8 word)
{
	if ((encoding & 0x70) >= DW_EH_PE_aligned)
		return 0;
	switch (encoding & 0x0f) {
	case DW_EH_PE_absptr:
		return word;
	case DW_EH_PE_udata2:
	case DW_EH_PE_sdata2:
		return 2;
	case DW_EH_PE_udata4:
	case DW_EH_PE_sdata4:
		return 4;
	case DW_EH_PE_udata8:
	case DW_EH_PE_sdata8:
		return 8;
	default:
		return 0;
	}
}

/* The size of an address in the CIE's FDEs, or 0 if its augmentation is not understood. */
static u8 address_size(const Dwarf_CIE *cie, u8 word)
{
	const char *letter = cie->augmentation;
	struct reader data = { .at = cie->augmentation_data, .end = cie->initial_instructions };
	u8 size = word;

	if (*letter != 'z')
		return strpbrk(letter, "zLPRe") ? 0 : word;
	while ((letter = strpbrk(letter + 1, "LPR"))) {
		if (!skip(&data, 1))
			return 0;

		u8 encoded = encoded_size(data.at[-1], word);

		if (*letter == 'R')
			size = encoded;
		if (*letter == 'P' && (!encoded || !skip(&data, encoded)))
			return 0;
	}
	return size;
}

static int read_entry(struct cfi_section *section, Dwarf_Off offset, Dwarf_Off *next,
		      Dwarf_CFI_Entry *entry)
{
	return dwarf_next_cfi(section->ident, &section->data, section->is_eh_frame, offset, next,
			      entry);
}

/* Returns the size of an address, or 0 if the CIE is unsafe. */
static u8 check_cie(const struct cfi_section *section, const Dwarf_CIE *cie)
{
	struct reader reader = { cie->initial_instructions, cie->initial_instructions_end, 0 };

	if (reader.end - (const u8 *)cie->augmentation > CFI_MAX_CIE_SIZE || reader.at > reader.end)
		return 0;
	reader.address_size = address_size(cie, section->ident[EI_CLASS] == ELFCLASS32 ? 4 : 8);
	return is_safe_program(&reader) ? reader.address_size : 0;
}

bool cfi_entry__is_safe(struct cfi_section *section, Dwarf_Off offset, Dwarf_Off *next)
{
	Dwarf_CFI_Entry entry, parent;
	Dwarf_Off ignored;

	/* Offsets are tested here because libdw's own test overflows. */
	if (offset > section->data.d_size)
		return false;
	if (read_entry(section, offset, next, &entry))
		return true;
	if (dwarf_cfi_cie_p(&entry))
		return check_cie(section, &entry.cie);
	if (entry.fde.CIE_pointer > section->data.d_size ||
	    read_entry(section, entry.fde.CIE_pointer, &ignored, &parent) ||
	    !dwarf_cfi_cie_p(&parent))
		return false;

	struct reader reader = { entry.fde.start, entry.fde.end, check_cie(section, &parent.cie) };

	return reader.address_size && skip(&reader, 2ULL * reader.address_size) &&
	       (parent.cie.augmentation[0] != 'z' || skip_operand(&reader, 'b')) &&
	       is_safe_program(&reader);
}
