// SPDX-License-Identifier: GPL-2.0-only
#include "unwind/go_caller.h"

#include "unwind/unwind.h"

#define CALL 0xe8 /* and the distance to the target, in four bytes */
#define CALL_SIZE 5
/* In a longer function the call is not looked for. */
#define MAX_SEARCHED (64 << 10)

/* What the call that ends with the byte at @last calls, or 0 if it is not a direct call. */
static u64 target_of(const struct go_table *table, u64 last)
{
	struct byte_range code = byte_range__from(table->code, last + 1 - CALL_SIZE - table->text);

	if (byte_range__number(&code, 1, false) != CALL)
		return 0;
	return last + 1 + (s32)byte_range__number(&code, 4, false);
}

u64 go_table__skipped_caller(const struct go_table *table, u64 leaf, u64 next)
{
	struct go_function callee, caller;

	if (!go_table__find(table, leaf, &callee) || callee.starts_stack ||
	    go_table__frame_size(table, &callee, leaf))
		return UNWIND_NOT_SKIPPED;

	u64 target = target_of(table, next), call = 0;

	if (!go_table__find(table, target, &caller) || caller.start != target)
		return UNWIND_NOT_KNOWN;
	if (caller.end - caller.start > MAX_SEARCHED)
		return caller.start;
	for (u64 last = caller.start + CALL_SIZE - 1; last < caller.end; last++) {
		if (target_of(table, last) != callee.start)
			continue;
		/* Several calls differ in their lines, and perhaps in what was inlined. */
		if (call)
			return caller.start;
		call = last;
	}
	/* A function that does not call itself was the leaf: some other unwinder made the chain. */
	return call ?: caller.start == callee.start ? UNWIND_NOT_SKIPPED : caller.start;
}
