// SPDX-License-Identifier: GPL-2.0-only
/* CFI that would make libdw allocate without bounds gives way to frame pointers. */
#include "cfi_image.h"
#include "test.h"
#include "unwind/cfi_entry.h"
#include "unwind/rule.h"

#define PROLOGUE DW_CFA_def_cfa, 7, 8, DW_CFA_offset | 16, 1
#define LAST_REGISTER 0xff, 1
#define ABSURD_REGISTER 0x80, 2

static struct cfi_image image;

static const struct unwind_arch *arch(void)
{
	return unwind_arch__find("x86_64", false);
}

static bool is_used(void)
{
	Elf *elf = cfi_image__open(&image);
	struct unwind_table *table = unwind_table__new(arch(), elf, NULL, NULL);
	const struct unwind_rule *rule = unwind_table__rule(table, CFI_IMAGE_CODE);
	bool used = !unwind_rule__is_refused(rule);

	CU_ASSERT(rule->kind != RULE_FRAME_POINTER);
	unwind_table__free(table);
	elf_end(elf);
	return used;
}

/* In how many of the three ways to an FDE the program is run. */
static int ways(const u8 *program, size_t size)
{
	cfi_image__init(&image, arch(), program, size);

	int nr = is_used();

	cfi_image__add_table(&image);
	nr += is_used();
	cfi_image__init(&image, arch(), program, size);
	cfi_image__use_debug_frame(&image);
	return nr + is_used();
}

#define WAYS(...) ways((u8[]){ PROLOGUE, __VA_ARGS__ }, sizeof((u8[]){ PROLOGUE, __VA_ARGS__ }))

TEST(refuses_cfi_with_an_absurd_register)
{
	static const u8 opcodes[] = {
		DW_CFA_offset_extended,
		DW_CFA_restore_extended,
		DW_CFA_undefined,
		DW_CFA_same_value,
		DW_CFA_register,
		DW_CFA_expression,
		DW_CFA_offset_extended_sf,
		DW_CFA_val_offset,
		DW_CFA_val_offset_sf,
		DW_CFA_val_expression,
		DW_CFA_GNU_negative_offset_extended,
	};

	for (size_t i = 0; i < ARRAY_SIZE(opcodes); i++) {
		CU_ASSERT(WAYS(opcodes[i], LAST_REGISTER) == 3);
		CU_ASSERT(WAYS(opcodes[i], ABSURD_REGISTER) == 0);
	}
	CU_ASSERT(WAYS(DW_CFA_expression, 99, 3, DW_CFA_undefined, ABSURD_REGISTER) == 3);
	/* libdw ends a number after ten bytes, and would take the rest for an instruction. */
	CU_ASSERT(WAYS(DW_CFA_GNU_args_size, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80,
		       0x80, DW_CFA_undefined, ABSURD_REGISTER) == 0);
}

TEST(refuses_cfi_that_nests_states_absurdly)
{
	u8 program[sizeof(image.cfi.program)] = { PROLOGUE };
	u8 *rest = program + sizeof((u8[]){ PROLOGUE });

	memset(rest, DW_CFA_remember_state, CFI_MAX_STATES);
	CU_ASSERT(ways(program, sizeof(program)) == 3);
	rest[CFI_MAX_STATES] = DW_CFA_remember_state;
	CU_ASSERT(ways(program, sizeof(program)) == 0);
	rest[1] = DW_CFA_restore_state;
	CU_ASSERT(ways(program, sizeof(program)) == 3);
}

static bool is_safe_cie(u32 size)
{
	struct {
		u32 length, id;
		u8 version;
		u8 counted[CFI_MAX_CIE_SIZE + 1]; /* no augmentation, three numbers, then nops */
	} cie = { 5 + size, 0, 1, { 0, 1, 0x78, 16 } };
	struct cfi_section section = {
		.ident = image.header.e_ident,
		.data = { .d_buf = &cie, .d_size = sizeof(cie) },
		.is_eh_frame = true,
	};
	Dwarf_Off next;

	cfi_image__init(&image, arch(), "", 0);
	return cfi_entry__is_safe(&section, 0, &next);
}

TEST(refuses_a_cie_past_its_limit)
{
	CU_ASSERT(is_safe_cie(CFI_MAX_CIE_SIZE));
	CU_ASSERT(!is_safe_cie(CFI_MAX_CIE_SIZE + 1));
}

TEST(refuses_a_search_table_of_another_form)
{
	const u8 program[] = { PROLOGUE };

	cfi_image__init(&image, arch(), program, sizeof(program));
	cfi_image__add_table(&image);
	image.table.table_encoding = DW_EH_PE_datarel | DW_EH_PE_sdata8;
	CU_ASSERT(!is_used());
}

/* A CIE and an FDE that only the search table leads to: they lie in another FDE's block. */
static bool uses_hidden_entries(u8 cie_register, u8 fde_register)
{
	const struct __attribute__((packed)) {
		u8 block[3];
		u32 cie_length, cie_id;
		u8 cie[8];
		u32 fde_length, cie_distance;
		u64 start, size;
		u8 program[8];
	} hidden = {
		{ DW_CFA_expression, 99, sizeof(hidden) - 3 },
		12,
		0,
		{ 1, 0, 1, 0x78, 16, DW_CFA_undefined, 0x80, cie_register },
		28,
		20,
		CFI_IMAGE_BASE + CFI_IMAGE_CODE,
		CFI_IMAGE_COVERED,
		{ PROLOGUE, DW_CFA_undefined, 0x80, fde_register },
	};

	cfi_image__init(&image, arch(), &hidden, sizeof(hidden));
	cfi_image__add_table(&image);
	image.table.pairs[0].fde = offsetof(struct cfi_image, cfi.program) -
				   offsetof(struct cfi_image, table) +
				   offsetof(typeof(hidden), fde_length);
	return is_used();
}

TEST(checks_the_cfi_that_the_search_table_points_at)
{
	CU_ASSERT(uses_hidden_entries(1, 1));
	CU_ASSERT(!uses_hidden_entries(2, 1));
	CU_ASSERT(!uses_hidden_entries(1, 2));
}
