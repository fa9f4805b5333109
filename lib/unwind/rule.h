/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How to get from a frame to its caller's. The CFA (canonical frame address) is
 * the caller's stack pointer; the rule for the pc gives the return address.
 */
#ifndef FLAME_UNWIND_RULE_H
#define FLAME_UNWIND_RULE_H

#include <elfutils/libdw.h>

#include "base/arena.h"
#include "unwind/arch.h"

#define REG_BIT(reg) (1ULL << (reg))

/* That an expression may have, and that it may run. */
#define MAX_OPERATIONS 256

enum rule_kind {
	RULE_FRAME_POINTER, /* there is no CFI */
	RULE_REFUSED, /* the same, as it could not be used */
	RULE_PLAIN, /* sp or fp plus a constant, and registers saved at constants from there */
	RULE_GENERAL,
	RULE_OUTERMOST,
};

struct expression {
	const Dwarf_Op *ops;
	size_t nr;
};

struct rule_expressions {
	struct expression cfa;
	struct expression regs[UNWIND_NR_REGS];
};

/* It has no padding, so that equal rules can be found by their bytes. */
struct unwind_rule {
	u8 kind;
	u8 cfa_reg;
	u8 return_reg; /* holds the return address, if the pc is neither saved nor computed */
	bool signal; /* the caller was interrupted: it made no call */
	bool near_entry; /* so close after the ELF entry point that having no caller is right */
	bool in_clone; /* outermost in the new thread, whose register 0 is zero */
	bool saves_pc, saves_fp; /* copies, like the two offsets: a step reads one cache line */
	s32 pc_offset, fp_offset;
	s32 cfa_offset;
	s32 offsets[UNWIND_NR_REGS]; /* from the CFA, of those in @saved */
	u64 saved;
	const struct rule_expressions *expressions; /* what constants cannot say, or NULL */
};

/* Compiles a row of CFI into a zeroed @rule. Returns 0, -EINVAL, -EFBIG or -ENOMEM. */
int unwind_rule__compile(struct unwind_rule *rule, const struct unwind_arch *arch, Dwarf_Frame *row,
			 struct arena *arena);

/* For a function that has done nothing to the stack but push @pushed words. */
void unwind_rule__set_frameless(struct unwind_rule *rule, const struct unwind_arch *arch,
				u32 pushed);

/* For a frame of @size bytes whose lowest word is the return address. */
void unwind_rule__set_link_at_bottom(struct unwind_rule *rule, const struct unwind_arch *arch,
				     s32 size);

/* For the code that a signal handler returns to. */
void unwind_rule__set_sigreturn(struct unwind_rule *rule, const struct unwind_arch *arch);

#endif
