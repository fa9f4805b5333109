/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Unwinds a copy of a stack. An image's call frame information is compiled to
 * one rule per address, which serves every process that maps the image. The
 * caller drives, since it knows the mappings:
 *
 *	unwind_cursor__init(&cursor, ...);
 *	do
 *		rule = the rule for the address cursor.pc - cursor.after_call;
 *	while (unwind_cursor__step(&cursor, rule) == UNWIND_MORE);
 */
#ifndef FLAME_UNWIND_UNWIND_H
#define FLAME_UNWIND_UNWIND_H

#include <libelf.h>

#include "base/types.h"

struct unwind_arch;
struct unwind_rule;
struct unwind_table;

/* By uname's machine, and whether the sample's registers are 32-bit. NULL if not supported. */
const struct unwind_arch *unwind_arch__find(const char *machine, bool abi32);

/*
 * @code, and what @open_debug gives, must outlive the table, which hides their debug sections.
 * @open_debug is called at most once, for a .debug_frame, and returns 0 or a negative errno.
 * NULL when out of memory.
 */
struct unwind_table *unwind_table__new(const struct unwind_arch *arch, Elf *code,
				       int (*open_debug)(void *context, Elf **elf), void *context);
void unwind_table__free(struct unwind_table *table);

/*
 * The rule at a file offset, owned by the table. Slow: the caller keeps the result.
 * Code without CFI, and a NULL @table, get one that follows frame pointers. NULL
 * when out of memory.
 */
const struct unwind_rule *unwind_table__rule(struct unwind_table *table, u64 offset);

/*
 * Python has a trampoline of @size bytes for each function. The rule at @offset in it, or NULL
 * if it is of the kind that keeps a frame pointer.
 */
const struct unwind_rule *unwind_rule__for_python(u64 size, u64 offset);

#define UNWIND_NOT_SKIPPED 0
#define UNWIND_NOT_KNOWN UINT64_MAX

/*
 * Frame pointers skip the caller of a leaf that makes no frame. In Go on x86-64 it is found from
 * the code: it is what the next frame, whose call ends at the offset @next, has called. Returns
 * the offset of the last byte of its own call, or else of its start; or one of the above. Slow.
 */
u64 unwind_table__skipped_caller(const struct unwind_table *table, u64 leaf, u64 next);

/* Whether it follows frame pointers because the CFI there is past a limit, or malformed. */
bool unwind_rule__is_refused(const struct unwind_rule *rule);

/* A sample's registers and stack, in perf's layout. */
struct unwind_sample {
	u64 mask; /* which registers, by perf's numbers */
	const u64 *regs; /* one per bit of the mask */
	const void *stack; /* from the stack pointer up */
	u64 size;
};

#define UNWIND_NR_REGS 33

/* The sample's registers and stack, and the rules given to it, must outlive a cursor. */
struct unwind_cursor {
	u64 pc;
	bool after_call; /* pc is a return address */

	/* The rest is private. */
	bool has_fp, sp_is_guess;
	u8 nr_signals;
	u32 nr_pending;
	u64 sp, fp;
	const struct unwind_arch *arch;
	struct unwind_sample sample;
	u64 base; /* the address of the copy of the stack */
	u64 read_limit; /* a word can be read at offsets below this */
	u64 code_mask;
	u64 known; /* a bit for each of @regs; 0 until they are first needed */
	u64 regs[UNWIND_NR_REGS]; /* as they were before the pending steps */
	struct unwind_pending {
		const struct unwind_rule *rule;
		u64 cfa;
	} pending[64];
};

enum unwind_result {
	UNWIND_MORE, /* the cursor is now at the caller */
	UNWIND_END, /* that was the outermost frame */
	UNWIND_SHORT, /* the copy of the stack ends too soon */
	UNWIND_LOST, /* no usable rule, or a register that is not known */
};

/* Returns false if the sample lacks the program counter or the stack pointer. */
bool unwind_cursor__init(struct unwind_cursor *cursor, const struct unwind_arch *arch,
			 const struct unwind_sample *sample);

/* Any sequence of steps ends, whatever the stack and the rules hold. */
enum unwind_result unwind_cursor__step(struct unwind_cursor *cursor,
				       const struct unwind_rule *rule);

/* What @address is if a smaller address space has left a signature in it; 0 if it cannot be. */
u64 unwind_arch__strip_more(const struct unwind_arch *arch, u64 address);

/*
 * For frame-pointer chains where calls leave the return address in a register:
 * the caller of the cursor's first frame if @rule says it is still there, else 0.
 * It reads no stack, and needs neither program counter nor stack pointer.
 */
u64 unwind__leaf_caller(const struct unwind_arch *arch, const struct unwind_sample *sample,
			const struct unwind_rule *rule);

#endif
