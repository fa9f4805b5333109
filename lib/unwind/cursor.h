/* SPDX-License-Identifier: GPL-2.0-only */
/* What a step and an expression share. UNWIND_MORE stands for success. */
#ifndef FLAME_UNWIND_CURSOR_H
#define FLAME_UNWIND_CURSOR_H

#include <string.h>

#include "unwind/rule.h"

/* An address further than this above the stack pointer is not on the same stack. */
#define MAX_STACK_SIZE (16 << 20)

/* Why @address is not in the copy of the stack. */
static inline enum unwind_result unwind_cursor__miss(const struct unwind_cursor *cursor,
						     u64 address)
{
	return address - cursor->base < MAX_STACK_SIZE ? UNWIND_SHORT : UNWIND_LOST;
}

/* Reads a word of the stack. Leaves *@value alone on failure. */
static inline enum unwind_result unwind_cursor__read(const struct unwind_cursor *cursor,
						     u64 address, u64 *value)
{
	u64 at = address - cursor->base;
	u32 half;

	if (unlikely(at >= cursor->read_limit))
		return unwind_cursor__miss(cursor, address);
	if (likely(cursor->arch->word == 8)) {
		memcpy(value, (const char *)cursor->sample.stack + at, 8);
	} else {
		memcpy(&half, (const char *)cursor->sample.stack + at, 4);
		*value = half;
	}
	return UNWIND_MORE;
}

/* Needs cursor->regs to be up to date. */
static inline enum unwind_result unwind_cursor__reg(const struct unwind_cursor *cursor, u64 reg,
						    u64 *value)
{
	const struct unwind_sample *sample = &cursor->sample;

	if (reg && reg == cursor->arch->vector_length && sample->mask & REG_BIT(reg)) {
		*value = sample->regs[__builtin_popcountll(sample->mask & (REG_BIT(reg) - 1))];
		return UNWIND_MORE;
	}
	if (reg >= UNWIND_NR_REGS || !(cursor->known & REG_BIT(reg)))
		return UNWIND_LOST;
	*value = cursor->regs[reg];
	return UNWIND_MORE;
}

/*
 * Evaluates a DWARF expression in bounded time. *@is_value tells a register's value from
 * the address where it is saved.
 */
enum unwind_result expression__evaluate(const struct expression *expression,
					const struct unwind_cursor *cursor, u64 cfa, u64 *result,
					bool *is_value);

#endif
