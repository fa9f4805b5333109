// SPDX-License-Identifier: GPL-2.0-only
/* The operations that DWARF 5, section 6.4.2, allows in call frame information. */
#include <dwarf.h>

#include "unwind/cursor.h"

#define MAX_DEPTH 32

struct machine {
	const struct unwind_cursor *cursor;
	u64 stack[MAX_DEPTH];
	u32 depth;
	u32 unused_bits; /* of a u64, on a 32-bit architecture */
	enum unwind_result status; /* keeps the first failure */
};

static void check(struct machine *machine, enum unwind_result status)
{
	if (machine->status == UNWIND_MORE)
		machine->status = status;
}

static u64 fail(struct machine *machine)
{
	check(machine, UNWIND_LOST);
	return 0;
}

static void push(struct machine *machine, u64 value)
{
	if (machine->depth == MAX_DEPTH)
		fail(machine);
	else
		machine->stack[machine->depth++] = value & UINT64_MAX >> machine->unused_bits;
}

static u64 pick(struct machine *machine, u64 index)
{
	return index < machine->depth ? machine->stack[machine->depth - 1 - index] : fail(machine);
}

static u64 pop(struct machine *machine)
{
	return machine->depth ? machine->stack[--machine->depth] : fail(machine);
}

static s64 with_sign(const struct machine *machine, u64 value)
{
	return (s64)(value << machine->unused_bits) >> machine->unused_bits;
}

static u64 reg(struct machine *machine, u64 number)
{
	u64 value = 0;

	check(machine, unwind_cursor__reg(machine->cursor, number, &value));
	return value;
}

static u64 load(struct machine *machine, u64 size)
{
	u64 value = 0;

	check(machine, unwind_cursor__read(machine->cursor, pop(machine), &value));
	return size < 8 ? value & ((1ULL << 8 * size) - 1) : value;
}

/* Moves the top item under the next @nr. */
static void sink(struct machine *machine, u32 nr)
{
	if (machine->depth <= nr) {
		fail(machine);
		return;
	}

	u64 *items = &machine->stack[machine->depth - 1 - nr], top = items[nr];

	memmove(items + 1, items, nr * sizeof(*items));
	items[0] = top;
}

static u64 binary(struct machine *machine, u8 atom)
{
	u64 b = pop(machine), a = pop(machine);
	s64 signed_a = with_sign(machine, a), signed_b = with_sign(machine, b);

	switch (atom) {
	case DW_OP_and:
		return a & b;
	case DW_OP_or:
		return a | b;
	case DW_OP_xor:
		return a ^ b;
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_div:
		return !b ? fail(machine) : signed_b == -1 ? -a : (u64)(signed_a / signed_b);
	case DW_OP_mod:
		return b ? a % b : fail(machine);
	case DW_OP_shl:
		return b < 64 ? a << b : 0;
	case DW_OP_shr:
		return b < 64 ? a >> b : 0;
	case DW_OP_shra:
		return signed_a >> (b < 64 ? b : 63);
	case DW_OP_eq:
		return a == b;
	case DW_OP_ne:
		return a != b;
	case DW_OP_lt:
		return signed_a < signed_b;
	case DW_OP_le:
		return signed_a <= signed_b;
	case DW_OP_gt:
		return signed_a > signed_b;
	case DW_OP_ge:
		return signed_a >= signed_b;
	default:
		return fail(machine);
	}
}

/* Takes an operation's operands off the stack, and returns what it pushes. */
static u64 compute(struct machine *machine, const Dwarf_Op *op, u64 cfa)
{
	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		return cfa;
	case DW_OP_lit0 ... DW_OP_lit31:
		return op->atom - DW_OP_lit0;
	case DW_OP_const1u ... DW_OP_consts:
		return op->number;
	case DW_OP_reg0 ... DW_OP_reg31:
		return reg(machine, op->atom - DW_OP_reg0);
	case DW_OP_regx:
		return reg(machine, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return reg(machine, op->atom - DW_OP_breg0) + op->number;
	case DW_OP_bregx:
		return reg(machine, op->number) + op->number2;
	case DW_OP_dup:
		return pick(machine, 0);
	case DW_OP_over:
		return pick(machine, 1);
	case DW_OP_pick:
		return pick(machine, op->number);
	case DW_OP_deref:
		return load(machine, 8);
	case DW_OP_deref_size:
		return load(machine, op->number);
	case DW_OP_plus_uconst:
		return pop(machine) + op->number;
	case DW_OP_not:
		return ~pop(machine);
	case DW_OP_neg:
		return -pop(machine);
	case DW_OP_abs:
		return with_sign(machine, pick(machine, 0)) < 0 ? -pop(machine) : pop(machine);
	default:
		return binary(machine, op->atom);
	}
}

/* The index of the operation that a branch goes to. Past the last one is the end. */
static size_t branch(struct machine *machine, const struct expression *expression,
		     const Dwarf_Op *op)
{
	u64 target = op->offset + 3 + (int16_t)op->number;

	for (size_t i = 0; i < expression->nr; i++) {
		if (expression->ops[i].offset == target)
			return i;
	}
	return (s64)target > (s64)expression->ops[expression->nr - 1].offset ? expression->nr :
									       fail(machine);
}

enum unwind_result expression__evaluate(const struct expression *expression,
					const struct unwind_cursor *cursor, u64 cfa, u64 *result,
					bool *is_value)
{
	struct machine machine = { .cursor = cursor, .unused_bits = 64 - 8 * cursor->arch->word };
	u8 last = expression->ops[expression->nr - 1].atom;
	u32 budget = MAX_OPERATIONS;

	for (size_t next = 0; next < expression->nr && machine.status == UNWIND_MORE;) {
		const Dwarf_Op *op = &expression->ops[next++];

		if (!budget--)
			return UNWIND_LOST;
		switch (op->atom) {
		case DW_OP_nop:
		case DW_OP_stack_value:
			break;
		case DW_OP_drop:
			pop(&machine);
			break;
		case DW_OP_swap:
			sink(&machine, 1);
			break;
		case DW_OP_rot:
			sink(&machine, 2);
			break;
		case DW_OP_bra:
		case DW_OP_skip:
			if (op->atom == DW_OP_skip || pop(&machine))
				next = branch(&machine, expression, op);
			break;
		default:
			push(&machine, compute(&machine, op, cfa));
		}
	}
	*is_value = last == DW_OP_stack_value || last == DW_OP_regx ||
		    (last >= DW_OP_reg0 && last <= DW_OP_reg31);
	*result = pop(&machine);
	return machine.status;
}
