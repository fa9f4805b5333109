// SPDX-License-Identifier: GPL-2.0-only
/* Steps over stacks and CFI that are written out by hand. */
#include <errno.h>

#include "cfi_image.h"
#include "test.h"

#define SP 0x7ffd00001000ULL
#define CALLER 0x55550000aaaaULL
#define UNCOVERED (CFI_IMAGE_COVERED + 100)

enum {
	RAX,
	RBX = 3,
	RBP = 6,
	RSP,
	RIP = 16,
	X29 = 29,
	X30,
	XSP
};

static struct {
	const struct unwind_arch *arch;
	struct cfi_image image;
	Elf *elf;
	struct unwind_table *table;
	u64 regs[64], stack[128];
	struct unwind_sample sample;
	struct unwind_cursor cursor;
	int debug_opens;
} t;

static void set_reg(u32 reg, u64 value)
{
	t.regs[t.arch->perf_regs[reg]] = value;
}

static void prepare(const char *machine, const u8 *program, u8 size)
{
	unwind_table__free(t.table);
	elf_end(t.elf);
	memset(&t, 0, sizeof(t));
	t.arch = unwind_arch__find(machine, false);
	cfi_image__init(&t.image, t.arch, program, size);
	t.sample = (struct unwind_sample){ UINT64_MAX, t.regs, t.stack, sizeof(t.stack) };
	set_reg(t.arch->sp, SP);
}

#define PREPARE(machine, ...) prepare(machine, (u8[]){ __VA_ARGS__ }, sizeof((u8[]){ __VA_ARGS__ }))
#define X86_64(...) PREPARE("x86_64", DW_CFA_def_cfa, RSP, 8, DW_CFA_offset | RIP, 1, __VA_ARGS__)
#define AARCH64(...) PREPARE("aarch64", DW_CFA_def_cfa, XSP, 0, __VA_ARGS__)
#define NEXT_BYTE (DW_CFA_advance_loc | 1)

static int open_debug(void *context UNUSED, Elf **elf UNUSED)
{
	t.debug_opens++;
	return -ENOENT;
}

static const struct unwind_rule *rule_at(u64 at)
{
	if (!t.table) {
		t.elf = cfi_image__open(&t.image);
		t.table = unwind_table__new(t.arch, t.elf, open_debug, NULL);
	}
	return unwind_table__rule(t.table, CFI_IMAGE_CODE + at);
}

static enum unwind_result step(u64 at)
{
	return unwind_cursor__step(&t.cursor, rule_at(at));
}

static enum unwind_result first_step(u64 at)
{
	CU_ASSERT(unwind_cursor__init(&t.cursor, t.arch, &t.sample));
	return step(at);
}

#define ASSERT_RETURNS(result, address) \
	CU_ASSERT((result) == UNWIND_MORE && t.cursor.pc == (address))

TEST(finds_architectures_by_machine_and_abi)
{
	CU_ASSERT(unwind_arch__find("x86_64", false)->elf_machine == EM_X86_64);
	CU_ASSERT(unwind_arch__find("x86_64", true)->elf_machine == EM_386);
	CU_ASSERT(unwind_arch__find("i686", true)->elf_machine == EM_386);
	CU_ASSERT(unwind_arch__find("arm64", false)->elf_machine == EM_AARCH64);
	CU_ASSERT(!unwind_arch__find("aarch64", true));
	CU_ASSERT(!unwind_arch__find("aarch64_be", false));
	CU_ASSERT(!unwind_arch__find("s390x", false));
}

TEST(tells_the_end_from_a_short_copy_and_from_being_lost)
{
	X86_64(NEXT_BYTE, DW_CFA_undefined, RIP);
	CU_ASSERT(first_step(1) == UNWIND_END);
	CU_ASSERT(first_step(0) == UNWIND_END);
	t.stack[0] = 3;
	CU_ASSERT(first_step(0) == UNWIND_LOST);
	t.stack[0] = CALLER;
	t.sample.size = 8;
	ASSERT_RETURNS(first_step(0), CALLER);
	CU_ASSERT(step(0) == UNWIND_SHORT);
	t.sample.size = 7;
	CU_ASSERT(first_step(0) == UNWIND_SHORT);
	t.sample.mask = 1;
	CU_ASSERT(!unwind_cursor__init(&t.cursor, t.arch, &t.sample));
}

TEST(shares_equal_rules_and_seeks_debug_info_once)
{
	X86_64(DW_CFA_nop);
	CU_ASSERT(rule_at(0) == rule_at(9));
	CU_ASSERT(t.debug_opens == 0);
	CU_ASSERT(rule_at(UNCOVERED) != rule_at(0));
	rule_at(UNCOVERED + 1);
	CU_ASSERT(t.debug_opens == 1);
}

TEST(keeps_a_register_that_the_epilogue_has_popped)
{
	X86_64(DW_CFA_offset | RBP, 2, NEXT_BYTE, DW_CFA_def_cfa, RBP, 16);
	set_reg(RBP, SP + 32);
	t.stack[0] = CALLER;
	t.stack[5] = CALLER + 1;
	ASSERT_RETURNS(first_step(0), CALLER);
	ASSERT_RETURNS(step(1), CALLER + 1);
}

TEST(recovers_a_register_saved_many_frames_before_it_is_needed)
{
	X86_64(NEXT_BYTE, DW_CFA_def_cfa_offset, 16, DW_CFA_offset | RBX, 2, NEXT_BYTE,
	       DW_CFA_def_cfa, RBX, 8);
	for (int i = 0; i < 128; i++)
		t.stack[i] = CALLER + i;
	t.stack[2] = SP + 8ULL * 120;
	first_step(1);
	step(1);
	for (int i = 4; i < 100; i++)
		ASSERT_RETURNS(step(0), CALLER + i);
	ASSERT_RETURNS(step(2), CALLER + 120);
}

TEST(follows_frame_pointers_without_cfi)
{
	X86_64(DW_CFA_nop);
	CU_ASSERT(first_step(UNCOVERED) == UNWIND_LOST);
	set_reg(RBP, SP + 16);
	t.stack[3] = CALLER;
	ASSERT_RETURNS(first_step(UNCOVERED), CALLER);
	CU_ASSERT(unwind_cursor__step(&t.cursor, unwind_table__rule(NULL, 0)) == UNWIND_END);

	const u64 next[] = { SP + 16, 0x5555000000, SP + 65, SP + 4096 };

	for (size_t i = 0; i < ARRAY_SIZE(next); i++) {
		t.stack[2] = next[i];
		first_step(UNCOVERED);
		CU_ASSERT(step(UNCOVERED) == (i == 3 ? UNWIND_SHORT : UNWIND_LOST));
	}
}

TEST(ends_at_an_entry_point_without_cfi)
{
	X86_64(DW_CFA_nop);
	t.image.header.e_entry = CFI_IMAGE_BASE + CFI_IMAGE_CODE + UNCOVERED;
	CU_ASSERT(first_step(UNCOVERED + 8) == UNWIND_END);
	CU_ASSERT(first_step(UNCOVERED - 8) == UNWIND_LOST);
}

TEST(knows_a_plt_without_cfi)
{
	static const u8 pushed[][2] = { { 0, 1 }, { 6, 2 }, { 16, 0 }, { 22, 0 }, { 27, 1 } };

	X86_64(DW_CFA_nop);
	cfi_image__add_plt(&t.image);
	for (int i = 0; i < 3; i++)
		t.stack[i] = CALLER + i;
	for (size_t i = 0; i < ARRAY_SIZE(pushed); i++)
		ASSERT_RETURNS(first_step(CFI_IMAGE_COVERED + pushed[i][0]), CALLER + pushed[i][1]);

	AARCH64(DW_CFA_nop);
	cfi_image__add_plt(&t.image);
	set_reg(X30, CALLER);
	ASSERT_RETURNS(first_step(CFI_IMAGE_COVERED + 44), CALLER);
}

TEST(tells_parent_from_child_after_clone)
{
	X86_64(DW_CFA_nop);
	memcpy(t.image.code + CFI_IMAGE_COVERED, "\x0f\x05", 2);
	t.stack[0] = CALLER;
	CU_ASSERT(first_step(CFI_IMAGE_COVERED + 2) == UNWIND_END);
	set_reg(RAX, 4321);
	ASSERT_RETURNS(first_step(CFI_IMAGE_COVERED + 2), CALLER);
}

TEST(crosses_a_sigreturn_without_cfi)
{
	X86_64(DW_CFA_nop);
	memcpy(t.image.code + UNCOVERED, t.arch->sigreturn.bytes, t.arch->sigreturn.size);
	t.stack[20] = SP + 800;
	t.stack[21] = CALLER;
	t.stack[100] = CALLER + 1;
	ASSERT_RETURNS(first_step(UNCOVERED - 1), CALLER);
	CU_ASSERT(!t.cursor.after_call);
	ASSERT_RETURNS(step(0), CALLER + 1);

	int steps = 0;

	t.stack[20] = SP;
	for (first_step(UNCOVERED); steps < 1000 && step(UNCOVERED) == UNWIND_MORE;)
		steps++;
	CU_ASSERT(steps < 100);
}

TEST(uses_the_link_register_in_the_first_frame_only)
{
	AARCH64(NEXT_BYTE, DW_CFA_def_cfa_offset, 16, DW_CFA_offset | X30, 1);
	set_reg(X30, CALLER);
	ASSERT_RETURNS(first_step(0), CALLER);
	CU_ASSERT(step(0) == UNWIND_LOST);

	t.sample = (struct unwind_sample){ .mask = 1ULL << 30, .regs = &t.regs[30] };
	CU_ASSERT(unwind__leaf_caller(t.arch, &t.sample, rule_at(0)) == CALLER);
	CU_ASSERT(!unwind__leaf_caller(t.arch, &t.sample, rule_at(1)));
	CU_ASSERT(!unwind__leaf_caller(t.arch, &t.sample, rule_at(UNCOVERED)));
}

TEST(strips_signatures_for_each_size_of_address_space)
{
	AARCH64(DW_CFA_AARCH64_negate_ra_state, DW_CFA_def_cfa_offset, 16, DW_CFA_offset | X30, 1);
	set_reg(XSP, 0xffffc0001000);
	t.stack[1] = 0x002daaaa12345678;
	ASSERT_RETURNS(first_step(0), 0xaaaa12345678);
	set_reg(XSP, 0x7fc0001000);
	t.stack[1] = 0x002dabd512345678;
	ASSERT_RETURNS(first_step(0), 0x5512345678);
}

TEST(finds_the_frame_above_a_floating_record)
{
	AARCH64(DW_CFA_def_cfa_offset, 32, DW_CFA_offset | X29, 4, DW_CFA_offset | X30, 3);
	set_reg(X29, SP);
	t.stack[0] = SP + 80;
	t.stack[1] = CALLER;
	t.stack[11] = CALLER + 1;
	ASSERT_RETURNS(first_step(UNCOVERED), CALLER);
	ASSERT_RETURNS(step(0), CALLER + 1);
}

/* The value of an expression, or 0 if it has none. */
#define VALUE(...)                                                                          \
	(X86_64(DW_CFA_val_expression, RIP, sizeof((u8[]){ __VA_ARGS__ }) + 4, __VA_ARGS__, \
		DW_OP_plus_uconst, 0x80, 0x80, 4),                                          \
	 t.stack[1] = 0x1234, first_step(0) == UNWIND_MORE ? (s64)t.cursor.pc - 0x10000 : 0)

TEST(evaluates_expressions)
{
	CU_ASSERT(VALUE(DW_OP_lit7, DW_OP_lit2, DW_OP_minus, DW_OP_lit3, DW_OP_shl) == 40);
	CU_ASSERT(VALUE(DW_OP_const1s, 0xf7, DW_OP_lit2, DW_OP_div) == -4);
	CU_ASSERT(VALUE(DW_OP_const1s, 0xf7, DW_OP_abs, DW_OP_lit5, DW_OP_mod) == 4);
	CU_ASSERT(VALUE(DW_OP_lit1, DW_OP_neg, DW_OP_lit0, DW_OP_lt) == 1);
	CU_ASSERT(VALUE(DW_OP_lit9, DW_OP_lit2, DW_OP_lit1, DW_OP_rot, DW_OP_minus) == 7);
	CU_ASSERT(VALUE(DW_OP_lit9, DW_OP_lit2, DW_OP_swap, DW_OP_over, DW_OP_mul) == 18);
	CU_ASSERT(VALUE(DW_OP_deref) == 0x1234);
	CU_ASSERT(VALUE(DW_OP_breg7, 8, DW_OP_deref_size, 1) == 0x34);
	CU_ASSERT(VALUE(DW_OP_lit5, DW_OP_lit1, DW_OP_bra, 1, 0, DW_OP_lit6) == 5);
	CU_ASSERT(VALUE(DW_OP_lit5, DW_OP_lit0, DW_OP_bra, 1, 0, DW_OP_lit6) == 6);
}

TEST(refuses_bad_expressions)
{
	CU_ASSERT(!VALUE(DW_OP_lit1, DW_OP_lit0, DW_OP_div));
	CU_ASSERT(!VALUE(DW_OP_drop, DW_OP_drop, DW_OP_lit1));
	CU_ASSERT(!VALUE(DW_OP_skip, 0xfd, 0xff));
	CU_ASSERT(!VALUE(DW_OP_dup, DW_OP_skip, 0xfc, 0xff));
	CU_ASSERT(!VALUE(DW_OP_bregx, 99, 0));
	CU_ASSERT(!VALUE(DW_OP_lit8, DW_OP_deref));
}
