// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>
#include <string.h>

#include "unwind/rule.h"

static bool fits_s32(u64 value)
{
	return (s64)value == (s32)value;
}

static void save(struct unwind_rule *rule, u32 reg, s32 offset)
{
	rule->saved |= REG_BIT(reg);
	rule->offsets[reg] = offset;
}

static void classify(struct unwind_rule *rule, const struct unwind_arch *arch)
{
	rule->saves_pc = rule->saved & REG_BIT(arch->pc);
	rule->pc_offset = rule->offsets[arch->pc];
	rule->saves_fp = rule->saved & REG_BIT(arch->fp);
	rule->fp_offset = rule->offsets[arch->fp];

	bool plain = !rule->expressions && !rule->signal && !(rule->saved & REG_BIT(arch->sp)) &&
		     (rule->cfa_reg == arch->sp || rule->cfa_reg == arch->fp) &&
		     (rule->saves_pc || (arch->lr && rule->return_reg == arch->lr));

	rule->kind = plain ? RULE_PLAIN : RULE_GENERAL;
}

/* Whether @ops is libdw's form of "at the CFA plus a constant". */
static bool is_cfa_offset(const Dwarf_Op *ops, size_t nr, s32 *offset)
{
	if (!nr || nr > 2 || ops[0].atom != DW_OP_call_frame_cfa)
		return false;
	*offset = nr == 2 ? (s32)ops[1].number : 0;
	return nr == 1 || (ops[1].atom == DW_OP_plus_uconst && fits_s32(ops[1].number));
}

static bool is_cfa_itself(const Dwarf_Op *ops, size_t nr)
{
	return nr == 2 && ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_stack_value;
}

/* Keeps a copy of @ops for register @reg, or for the CFA if @reg is negative. */
static int keep(struct unwind_rule *rule, int reg, const Dwarf_Op *ops, size_t nr,
		struct arena *arena)
{
	if (nr > MAX_OPERATIONS)
		return -EFBIG;

	struct rule_expressions *all = (struct rule_expressions *)rule->expressions;
	Dwarf_Op *copy = arena__alloc(arena, nr * sizeof(*ops));

	if (!all && (all = arena__alloc(arena, sizeof(*all))))
		rule->expressions = memset(all, 0, sizeof(*all));
	if (!all || !copy)
		return -ENOMEM;
	memcpy(copy, ops, nr * sizeof(*ops));
	*(reg < 0 ? &all->cfa : &all->regs[reg]) = (struct expression){ copy, nr };
	return 0;
}

static int compile_cfa(struct unwind_rule *rule, const struct unwind_arch *arch, Dwarf_Frame *row,
		       struct arena *arena)
{
	Dwarf_Op *ops;
	size_t nr;

	if (dwarf_frame_cfa(row, &ops, &nr) || !nr)
		return -EINVAL;
	if (nr > 1 || ops->atom != DW_OP_bregx || ops->number >= arch->nr_regs ||
	    !fits_s32(ops->number2))
		return keep(rule, -1, ops, nr, arena);
	rule->cfa_reg = ops->number;
	rule->cfa_offset = (s32)ops->number2;
	return 0;
}

int unwind_rule__compile(struct unwind_rule *rule, const struct unwind_arch *arch, Dwarf_Frame *row,
			 struct arena *arena)
{
	int return_column = dwarf_frame_info(row, NULL, NULL, &rule->signal);
	Dwarf_Op room[3], *ops;
	size_t nr;

	if (return_column < 0 || dwarf_frame_register(row, return_column, room, &ops, &nr))
		return -EINVAL;
	/*
	 * libdw says "undefined" also of a register that nothing mentions, such as the
	 * second link register of RISC-V's millicode.
	 */
	if (!nr && ops && (return_column == arch->pc || return_column == arch->lr)) {
		rule->kind = RULE_OUTERMOST;
		return 0;
	}
	if (!nr && (return_column == arch->pc || return_column >= arch->nr_regs))
		return -EINVAL;
	rule->return_reg = nr ? 0 : return_column;

	int err = compile_cfa(rule, arch, row, arena);

	for (int reg = 0; !err && reg < arch->nr_regs; reg++) {
		s32 offset;

		if (dwarf_frame_register(row, reg == arch->pc ? return_column : reg, room, &ops,
					 &nr))
			return -EINVAL;
		/* Undefined is taken for unchanged: libdw's defaults leave out x86-64's rbx. */
		if (!nr || (reg == arch->sp && is_cfa_itself(ops, nr)))
			continue;
		if (is_cfa_offset(ops, nr, &offset))
			save(rule, reg, offset);
		else
			err = keep(rule, reg, ops, nr, arena);
	}
	classify(rule, arch);
	return err;
}

void unwind_rule__set_frameless(struct unwind_rule *rule, const struct unwind_arch *arch,
				u32 pushed)
{
	rule->cfa_reg = arch->sp;
	rule->cfa_offset = (s32)(pushed + !arch->lr) * arch->word;
	rule->return_reg = arch->lr;
	if (!arch->lr)
		save(rule, arch->pc, -arch->word);
	classify(rule, arch);
}

void unwind_rule__set_link_at_bottom(struct unwind_rule *rule, const struct unwind_arch *arch,
				     s32 size)
{
	rule->cfa_reg = arch->sp;
	rule->cfa_offset = size;
	save(rule, arch->pc, -size);
	classify(rule, arch);
}

void unwind_rule__set_sigreturn(struct unwind_rule *rule, const struct unwind_arch *arch)
{
	rule->signal = true;
	rule->cfa_reg = arch->sp;
	for (u32 reg = 0; reg < arch->nr_regs; reg++)
		save(rule, reg, arch->signal_slot(reg));
	classify(rule, arch);
}

#define X86_64_PC 16
#define X86_64_FRAMELESS(pushed)                                                  \
	{                                                                         \
		.kind = RULE_PLAIN, .cfa_reg = 7, .cfa_offset = 8 + 8 * (pushed), \
		.saves_pc = true, .pc_offset = -8, .offsets[X86_64_PC] = -8,      \
		.saved = REG_BIT(X86_64_PC)                                       \
	}

/* Only that of x86-64 has an odd size: "sub $8, %rsp; call; add $8, %rsp; ret", after any endbr64.
 */
const struct unwind_rule *unwind_rule__for_python(u64 size, u64 offset)
{
	static const struct unwind_rule rules[] = { X86_64_FRAMELESS(0), X86_64_FRAMELESS(1) };

	if (size != 11 && size != 15)
		return NULL;
	return &rules[offset >= size - 7 && offset < size - 1];
}

bool unwind_rule__is_refused(const struct unwind_rule *rule)
{
	return rule->kind == RULE_REFUSED;
}
