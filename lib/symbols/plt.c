// SPDX-License-Identifier: GPL-2.0-only
/*
 * Names the stubs of the procedure linkage table. Each jumps through a slot of
 * the GOT, and the relocation of that slot names the function.
 */
#include <endian.h>

#include "elf/sections.h"
#include "symbols/symbol_table.h"

struct stub {
	u64 slot, start;
	u32 size;
};

struct plt {
	Elf *elf;
	const struct machine *machine;
	Elf_Data *jump_slots; /* .rela.plt or .rel.plt */
	u64 got; /* what %ebx holds on i386 */
	ARRAY(struct stub) stubs;
};

struct machine {
	GElf_Half id;
	u32 jump_slot, irelative;
	/* Stubs are in the order of their relocations. With no sizes, they are decoded instead. */
	u32 header_size, stub_size;
};

static const struct machine machines[] = {
	{ EM_X86_64, R_X86_64_JUMP_SLOT, R_X86_64_IRELATIVE, 0, 0 },
	{ EM_386, R_386_JMP_SLOT, R_386_IRELATIVE, 0, 0 },
	{ EM_AARCH64, R_AARCH64_JUMP_SLOT, R_AARCH64_IRELATIVE, 32, 16 },
	{ EM_RISCV, R_RISCV_JUMP_SLOT, R_RISCV_IRELATIVE, 32, 16 },
	{ EM_ARM, R_ARM_JUMP_SLOT, R_ARM_IRELATIVE, 20, 12 },
	{ EM_S390, R_390_JMP_SLOT, R_390_IRELATIVE, 32, 32 },
};

static bool read_relocation(Elf_Data *data, int index, GElf_Rela *relocation)
{
	GElf_Rel plain;

	if (!data || data->d_type != ELF_T_REL)
		return gelf_getrela(data, index, relocation);
	if (!gelf_getrel(data, index, &plain))
		return false;
	*relocation = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
	return true;
}

static s32 read_s32(const u8 *bytes)
{
	u32 value;

	memcpy(&value, bytes, sizeof(value));
	return (s32)le32toh(value);
}

static bool is_endbr(const u8 *code)
{
	return !memcmp(code, "\xf3\x0f\x1e", 3);
}

/* The slot of the x86 stub at @address, or 0. */
static u64 decode_stub(const struct plt *plt, const u8 *code, u32 size, u64 address)
{
	bool i386 = plt->machine->id == EM_386;
	u32 at = is_endbr(code) ? 4 : 0;
	GElf_Rela relocation;

	/* With IBT, the half in .plt only does "push $relocation". */
	if (at + 5 <= size && code[at] == 0x68) {
		int index = read_s32(code + at + 1) / (i386 ? (int)sizeof(Elf32_Rel) : 1);

		return index >= 0 && read_relocation(plt->jump_slots, index, &relocation) ?
			       relocation.r_offset :
			       0;
	}
	if (code[at] == 0x41 && code[at + 1] == 0xbb) /* mold's "mov $index, %r11d" */
		at += 6;
	if (at < size && code[at] == 0xf2) /* "bnd" */
		at++;
	if (at + 6 > size || code[at] != 0xff)
		return 0;

	s32 operand = read_s32(code + at + 2);

	if (code[at + 1] == 0x25)
		return i386 ? (u32)operand : address + at + 6 + operand;
	return i386 && code[at + 1] == 0xa3 ? (u32)(plt->got + operand) : 0;
}

static int decode_section(struct plt *plt, const char *name)
{
	GElf_Shdr header;
	Elf_Data *data = elf_rawdata(elf__find_section(plt->elf, name, &header), NULL);

	if (!data || data->d_size < 8)
		return 0;

	const u8 *code = data->d_buf;
	/* A stub that needs no lazy binding is a jump and a two-byte nop. */
	u32 size = code[0] == 0xff && code[6] == 0x66 && code[7] == 0x90 ? 8 : 16;

	for (size_t at = 0; at + size <= data->d_size; at += size) {
		u64 start = header.sh_addr + at, slot = decode_stub(plt, code + at, size, start);

		if (slot && array__push(&plt->stubs, (struct stub){ slot, start, size }) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int compare_slots(const void *left, const void *right)
{
	const struct stub *a = left, *b = right;

	return order(a->slot, b->slot);
}

static int count_off_stubs(struct plt *plt)
{
	const struct machine *machine = plt->machine;
	u32 size = machine->stub_size, header_size = machine->header_size;
	GElf_Rela relocation;
	GElf_Shdr header;

	if (!elf__find_section(plt->elf, ".plt", &header))
		return 0;
	for (int i = 0; read_relocation(plt->jump_slots, i, &relocation); i++) {
		u32 type = GELF_R_TYPE(relocation.r_info);

		if ((type == machine->jump_slot || type == machine->irelative) &&
		    array__push(&plt->stubs, (struct stub){ .slot = relocation.r_offset }) < 0)
			return -ENOMEM;
	}

	u64 nr = plt->stubs.nr;

	if (header.sh_size == nr * size) /* a static program */
		header_size = 0;
	else if (machine->id == EM_AARCH64 && header.sh_size >= header_size + nr * 24 &&
		 header.sh_size != header_size + nr * size + 32) /* BTI or PAC, not TLSDESC */
		size = 24;
	if (header.sh_size < header_size + nr * size)
		plt->stubs.nr = 0;
	array__sort(&plt->stubs, compare_slots);
	for (u32 i = 0; i < plt->stubs.nr; i++) {
		plt->stubs.at[i].start = header.sh_addr + header_size + (u64)i * size;
		plt->stubs.at[i].size = size;
	}
	return 0;
}

static int find_stubs(struct plt *plt)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	GElf_Shdr header;

	plt->jump_slots = elf_getdata(elf__find_section(plt->elf, ".rela.plt", &header) ?:
					      elf__find_section(plt->elf, ".rel.plt", &header),
				      NULL);
	if (plt->machine->stub_size)
		return count_off_stubs(plt);
	if (elf__find_section(plt->elf, ".got.plt", &header) ||
	    elf__find_section(plt->elf, ".got", &header))
		plt->got = header.sh_addr;
	for (size_t i = 0; i < ARRAY_SIZE(sections); i++) {
		if (decode_section(plt, sections[i]))
			return -ENOMEM;
	}
	array__sort(&plt->stubs, compare_slots);
	return 0;
}

/* An indirect function's relocation has only the address of its resolver. */
static const char *resolver_name(const struct symbol_table *table, u64 address)
{
	const struct symbol *symbol = symbol_table__find(table, address), *best = NULL;

	for (; symbol && symbol < table->at + table->nr && symbol->start == address; symbol++) {
		if (symbol->indirect &&
		    (!best || strspn(symbol->name, "_") < strspn(best->name, "_") ||
		     (symbol->binding == STB_GLOBAL && best->binding != STB_GLOBAL &&
		      symbol->name[0] != '_')))
			best = symbol;
	}
	return best ? best->name : NULL;
}

static int name_stubs(struct plt *plt, Elf_Scn *section, size_t link,
		      const struct symbol_table *table, struct symbol_table *named)
{
	Elf_Data *data = elf_getdata(section, NULL);
	Elf_Scn *dynsym = elf_getscn(plt->elf, link);
	Elf_Data *symbols = elf_getdata(dynsym, NULL);
	struct stub *first = plt->stubs.at, *end = first + plt->stubs.nr;
	GElf_Shdr header = {};
	GElf_Rela relocation;
	GElf_Sym symbol;

	gelf_getshdr(dynsym, &header);
	for (int i = 0; read_relocation(data, i, &relocation); i++) {
		struct stub key = { .slot = relocation.r_offset };
		struct stub *stub = bsearch(&key, first, end - first, sizeof(key), compare_slots);
		const char *name = NULL;

		if (!stub || !stub->size)
			continue;
		if (GELF_R_TYPE(relocation.r_info) == plt->machine->irelative)
			name = resolver_name(table, relocation.r_addend);
		else if (gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol))
			name = elf_strptr(plt->elf, header.sh_link, symbol.st_name);
		while (stub > first && stub[-1].slot == key.slot)
			stub--;
		for (; stub < end && stub->slot == key.slot; stub++) {
			struct symbol row = { .start = stub->start,
					      .end = stub->start + stub->size,
					      .name = name,
					      .binding = STB_GLOBAL,
					      .sized = true,
					      .stub = true };

			if (name && *name && array__push(named, row) < 0)
				return -ENOMEM;
			stub->size = 0;
		}
	}
	return 0;
}

int symbol_table__add_stubs(struct symbol_table *stubs, const struct symbol_table *functions,
			    Elf *code)
{
	struct plt plt = { .elf = code };
	GElf_Shdr header;
	GElf_Ehdr file;

	for (size_t i = 0; gelf_getehdr(code, &file) && i < ARRAY_SIZE(machines); i++) {
		if (machines[i].id == file.e_machine)
			plt.machine = &machines[i];
	}
	if (!plt.machine)
		return 0;

	int err = find_stubs(&plt);

	for (Elf_Scn *section = NULL;
	     !err && plt.stubs.nr && (section = elf_nextscn(code, section));) {
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
		    (header.sh_type == SHT_RELA || header.sh_type == SHT_REL))
			err = name_stubs(&plt, section, header.sh_link, functions, stubs);
	}
	array__exit(&plt.stubs);
	return err;
}
