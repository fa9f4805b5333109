// SPDX-License-Identifier: GPL-2.0-only
/*
 * A plain step follows three registers, and notes which rule it used. The others
 * are worked out from those notes only when a general rule comes up.
 */
#include "unwind/cursor.h"

/* Nothing is mapped in the first page, so a smaller return address is some other number. */
#define LOWEST_CODE 4096
#define MAX_SIGNAL_FRAMES 64

/* The bits of an address where addresses are signed, if not 48. */
static const u8 address_sizes[] = { 47, 42, 39 };

static bool sampled_reg(const struct unwind_arch *arch, const struct unwind_sample *sample, u32 reg,
			u64 *value)
{
	u64 bit = REG_BIT(arch->perf_regs[reg]);

	if (!(sample->mask & bit))
		return false;
	*value = sample->regs[__builtin_popcountll(sample->mask & (bit - 1))];
	if (arch->word == 4)
		*value = (u32)*value;
	return true;
}

/*
 * The bits of a return address that are not its signature. A recording does not give the
 * size of the address space, but stacks lie at its top.
 */
static u64 code_mask(const struct unwind_arch *arch, u64 sp)
{
	if (!arch->signs_addresses)
		return UINT64_MAX;
	for (size_t i = 0; i < ARRAY_SIZE(address_sizes); i++) {
		if (sp >> (address_sizes[i] - 3) == 7)
			return (1ULL << address_sizes[i]) - 1;
	}
	return (1ULL << 48) - 1;
}

bool unwind_cursor__init(struct unwind_cursor *cursor, const struct unwind_arch *arch,
			 const struct unwind_sample *sample)
{
	if (!sampled_reg(arch, sample, arch->pc, &cursor->pc) ||
	    !sampled_reg(arch, sample, arch->sp, &cursor->sp))
		return false;
	cursor->fp = 0;
	cursor->has_fp = sampled_reg(arch, sample, arch->fp, &cursor->fp);
	cursor->after_call = false;
	cursor->sp_is_guess = false;
	cursor->arch = arch;
	cursor->sample = *sample;
	cursor->base = cursor->sp;
	cursor->read_limit = sample->size < arch->word ? 0 : sample->size - arch->word + 1;
	cursor->code_mask = code_mask(arch, cursor->sp);
	cursor->known = 0;
	cursor->nr_pending = 0;
	cursor->nr_signals = 0;
	return true;
}

/*
 * Compilers do not note that an epilogue has popped a register. Its slot is then below
 * the stack pointer, outside the copy, and the register has the caller's value again.
 */
static inline enum unwind_result restore(const struct unwind_cursor *cursor, u64 slot, u64 *value)
{
	return unlikely(slot < cursor->base) ? UNWIND_MORE :
					       unwind_cursor__read(cursor, slot, value);
}

static void set_known(struct unwind_cursor *cursor, u32 reg, bool known)
{
	cursor->known = (cursor->known & ~REG_BIT(reg)) | (u64)known << reg;
}

/* Brings cursor->regs up to the current frame. */
static void catch_up(struct unwind_cursor *cursor)
{
	const struct unwind_arch *arch = cursor->arch;
	u64 wanted = ~(REG_BIT(arch->pc) | REG_BIT(arch->sp) | REG_BIT(arch->fp));

	if (!cursor->known) {
		for (u32 reg = 0; reg < arch->nr_regs; reg++)
			set_known(cursor, reg,
				  sampled_reg(arch, &cursor->sample, reg, &cursor->regs[reg]));
	}
	while (cursor->nr_pending) {
		const struct unwind_pending *step = &cursor->pending[--cursor->nr_pending];
		u64 found = step->rule->saved & wanted;

		for (wanted &= ~found; found; found &= found - 1) {
			u32 reg = __builtin_ctzll(found);
			u64 slot = step->cfa + step->rule->offsets[reg];

			if (slot >= cursor->base)
				set_known(cursor, reg,
					  !unwind_cursor__read(cursor, slot, &cursor->regs[reg]));
		}
	}
	cursor->regs[arch->pc] = cursor->pc;
	cursor->regs[arch->sp] = cursor->sp;
	cursor->regs[arch->fp] = cursor->fp;
	cursor->known |= REG_BIT(arch->pc) | REG_BIT(arch->sp);
	set_known(cursor, arch->fp, cursor->has_fp);
}

/*
 * Every walk ends because the stack pointer must rise. Only a frame that has made no
 * call can be empty, and there is one of those for each signal.
 */
static inline enum unwind_result return_to(struct unwind_cursor *cursor, u64 pc, u64 sp)
{
	pc &= cursor->code_mask;
	if (unlikely(sp <= cursor->sp) && (sp < cursor->sp || cursor->after_call))
		return UNWIND_LOST;
	if (unlikely(pc < LOWEST_CODE))
		return pc ? UNWIND_LOST : UNWIND_END;
	cursor->pc = pc;
	cursor->sp = sp;
	cursor->after_call = true;
	cursor->sp_is_guess = false;
	return UNWIND_MORE;
}

/* A return address that is still in a register: any call would have overwritten it. */
static enum unwind_result read_link(struct unwind_cursor *cursor, u32 reg, u64 *pc)
{
	if (cursor->after_call)
		return UNWIND_LOST;
	if (cursor->nr_signals)
		return unwind_cursor__reg(cursor, reg, pc);
	return sampled_reg(cursor->arch, &cursor->sample, reg, pc) ? UNWIND_MORE : UNWIND_LOST;
}

static inline enum unwind_result step_plain(struct unwind_cursor *cursor,
					    const struct unwind_rule *rule)
{
	const struct unwind_arch *arch = cursor->arch;
	bool from_fp = rule->cfa_reg == arch->fp;
	u64 cfa = (from_fp ? cursor->fp : cursor->sp) + rule->cfa_offset, pc;
	enum unwind_result result;

	if (unlikely(!cursor->has_fp) && from_fp)
		return UNWIND_LOST;
	/* After a floating frame record, this function's own record says where its frame is. */
	if (unlikely(cursor->sp_is_guess) && rule->saves_fp &&
	    rule->pc_offset == (s64)rule->fp_offset + arch->word && cursor->fp >= cursor->sp)
		cfa = cursor->fp - rule->fp_offset;

	if (likely(rule->saves_pc && cfa + rule->pc_offset >= cursor->base))
		result = unwind_cursor__read(cursor, cfa + rule->pc_offset, &pc);
	else
		result = arch->lr ? read_link(cursor, arch->lr, &pc) : UNWIND_LOST;
	if (unlikely(result))
		return result;
	if (rule->saves_fp) {
		result = restore(cursor, cfa + rule->fp_offset, &cursor->fp);
		if (unlikely(result))
			return result;
		cursor->has_fp |= cfa + rule->fp_offset >= cursor->base;
	}
	if (unlikely(cursor->nr_pending == ARRAY_SIZE(cursor->pending)))
		catch_up(cursor);
	cursor->pending[cursor->nr_pending++] = (struct unwind_pending){ rule, cfa };
	return return_to(cursor, pc, cfa);
}

static enum unwind_result step_frame_pointer(struct unwind_cursor *cursor)
{
	const struct unwind_arch *arch = cursor->arch;
	u64 record = cursor->fp + arch->record_offset, pc;

	/* Start-up code clears it and calls. In a leaf, zero is more likely just a number. */
	if (cursor->has_fp && !cursor->fp && cursor->after_call)
		return UNWIND_END;
	if (!cursor->has_fp || record < cursor->sp || record & (arch->word - 1))
		return UNWIND_LOST;

	enum unwind_result result = unwind_cursor__read(cursor, record + arch->word, &pc)    ?:
					    unwind_cursor__read(cursor, record, &cursor->fp) ?:
					    return_to(cursor, pc, record + 2ULL * arch->word);

	cursor->sp_is_guess = arch->record_floats;
	return result;
}

/* The caller's value of @reg. *@value holds the callee's, which stands if no rule says more. */
static enum unwind_result recover(struct unwind_cursor *cursor, const struct unwind_rule *rule,
				  u32 reg, u64 cfa, u64 *value)
{
	bool is_pc = reg == cursor->arch->pc, is_value = false;
	u64 slot = cfa + rule->offsets[reg];

	if (rule->expressions && rule->expressions->regs[reg].nr) {
		enum unwind_result result = expression__evaluate(&rule->expressions->regs[reg],
								 cursor, cfa, &slot, &is_value);

		if (result)
			return result;
	} else if (!(rule->saved & REG_BIT(reg))) {
		if (is_pc)
			return read_link(cursor, rule->return_reg, value);
		slot = 0;
	}
	if (is_value) {
		*value = slot;
		return UNWIND_MORE;
	}
	if (slot < cursor->base && !is_pc)
		return cursor->known & REG_BIT(reg) ? UNWIND_MORE : UNWIND_LOST;
	return unwind_cursor__read(cursor, slot, value);
}

static __attribute__((noinline)) enum unwind_result step_general(struct unwind_cursor *cursor,
								 const struct unwind_rule *rule)
{
	const struct unwind_arch *arch = cursor->arch;
	u64 cfa = 0, regs[UNWIND_NR_REGS], known = 0;
	enum unwind_result result;
	bool is_value;

	/* A rule need not read the stack at all, so this is what bounds the walk. */
	if (cursor->sp - cursor->base > cursor->sample.size)
		return unwind_cursor__miss(cursor, cursor->sp);
	catch_up(cursor);
	if (rule->in_clone && !cursor->after_call && cursor->known & 1 && !cursor->regs[0])
		return UNWIND_END;
	if (rule->expressions && rule->expressions->cfa.nr)
		result = expression__evaluate(&rule->expressions->cfa, cursor, 0, &cfa, &is_value);
	else
		result = unwind_cursor__reg(cursor, rule->cfa_reg, &cfa);
	if (result)
		return result;
	cfa += rule->cfa_offset;

	memcpy(regs, cursor->regs, sizeof(regs));
	regs[arch->sp] = cfa;
	for (u32 reg = 0; reg < arch->nr_regs; reg++) {
		result = recover(cursor, rule, reg, cfa, &regs[reg]);
		if (!result)
			known |= REG_BIT(reg);
		else if (reg == arch->pc || reg == arch->sp)
			return result;
	}
	memcpy(cursor->regs, regs, sizeof(regs));
	cursor->known = known;
	cursor->fp = regs[arch->fp];
	cursor->has_fp = known & REG_BIT(arch->fp);
	if (!rule->signal)
		return return_to(cursor, regs[arch->pc], regs[arch->sp]);

	/* The handler may have run on another stack, above or below. */
	if (cursor->nr_signals++ == MAX_SIGNAL_FRAMES)
		return UNWIND_LOST;
	cursor->pc = regs[arch->pc];
	cursor->sp = regs[arch->sp];
	cursor->after_call = false;
	cursor->sp_is_guess = false;
	return UNWIND_MORE;
}

static __attribute__((noinline)) enum unwind_result step_any(struct unwind_cursor *cursor,
							     const struct unwind_rule *rule)
{
	enum unwind_result result;

	if (rule->kind == RULE_PLAIN)
		result = step_plain(cursor, rule);
	else if (rule->kind == RULE_FRAME_POINTER || rule->kind == RULE_REFUSED)
		result = step_frame_pointer(cursor);
	else if (rule->kind == RULE_GENERAL)
		result = step_general(cursor, rule);
	else
		result = UNWIND_END;
	return unlikely(result == UNWIND_LOST) && rule->near_entry ? UNWIND_END : result;
}

/* Nearly every step is a plain 64-bit one where nothing is amiss. That needs no stack frame. */
enum unwind_result unwind_cursor__step(struct unwind_cursor *cursor, const struct unwind_rule *rule)
{
	const struct unwind_arch *arch = cursor->arch;
	const char *stack = cursor->sample.stack;

	if (unlikely(rule->kind != RULE_PLAIN || !rule->saves_pc || arch->word != 8 ||
		     !cursor->has_fp || cursor->sp_is_guess ||
		     cursor->nr_pending == ARRAY_SIZE(cursor->pending)))
		return step_any(cursor, rule);

	u64 cfa = (rule->cfa_reg == arch->fp ? cursor->fp : cursor->sp) + rule->cfa_offset, pc;
	u64 pc_at = cfa - cursor->base + rule->pc_offset,
	    fp_at = cfa - cursor->base + rule->fp_offset;

	if (unlikely(cfa <= cursor->sp || pc_at >= cursor->read_limit ||
		     fp_at >= cursor->read_limit))
		return step_any(cursor, rule);
	memcpy(&pc, stack + pc_at, 8);
	pc &= cursor->code_mask;
	if (unlikely(pc < LOWEST_CODE))
		return step_any(cursor, rule);
	if (rule->saves_fp)
		memcpy(&cursor->fp, stack + fp_at, 8);
	cursor->pending[cursor->nr_pending++] = (struct unwind_pending){ rule, cfa };
	cursor->pc = pc;
	cursor->sp = cfa;
	cursor->after_call = true;
	return UNWIND_MORE;
}

u64 unwind__leaf_caller(const struct unwind_arch *arch, const struct unwind_sample *sample,
			const struct unwind_rule *rule)
{
	u64 pc, sp = 0;

	if (rule->kind != RULE_PLAIN || rule->saves_pc || !sampled_reg(arch, sample, arch->lr, &pc))
		return 0;
	sampled_reg(arch, sample, arch->sp, &sp);
	return pc & code_mask(arch, sp);
}

u64 unwind_arch__strip_more(const struct unwind_arch *arch, u64 address)
{
	for (size_t i = 0; arch->signs_addresses && i < ARRAY_SIZE(address_sizes); i++) {
		if (address >> address_sizes[i])
			return address & ((1ULL << address_sizes[i]) - 1);
	}
	return 0;
}
