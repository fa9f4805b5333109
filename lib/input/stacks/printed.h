/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A stack as tracers print it, with a frame on each line and the innermost first. Functions
 * return 0 or a negative errno.
 */
#ifndef FLAME_INPUT_STACKS_PRINTED_H
#define FLAME_INPUT_STACKS_PRINTED_H

#include "input/call_chain.h"
#include "input/lines.h"
#include "input/memo.h"

struct printed_stack {
	struct lines *lines;
	struct profile *profile;
	struct memo
		memo; /* from a line to twice its location, plus one for a kernel's entry point */
	ARRAY(location_id) in_kernel; /* by location, its twin in the kernel; 0 until needed */

	/* The open stack. */
	u64 first_line; /* 0 if none is open */
	struct call_chain chain;
	ARRAY(location_id) keys; /* what it was counted under, outermost first */
	u32 part; /* where the current part begins: the kernel's and the user's are printed apart */
	bool spoiled; /* a line of it was left out, so all of it is */
	bool reversed; /* the current part has its outermost frame first */
};

void printed_stack__init(struct printed_stack *stack, struct lines *lines, struct profile *profile);
void printed_stack__exit(struct printed_stack *stack);

int printed_stack__add_frame(struct printed_stack *stack, struct span line);

/* A key that is no stack, such as a thread's name, becomes a root frame. */
int printed_stack__add_key(struct printed_stack *stack, struct span key);

/* Puts the frames from @part on before the others, if they are the kernel's and those are not. */
void printed_stack__end_part(struct printed_stack *stack, u32 part);

/* Closes the stack, which was counted @count times. */
int printed_stack__close(struct printed_stack *stack, thread_id thread, event_id event, u64 count);

/* Leaves out the open stack, if there is one, as not whole. */
void printed_stack__abandon(struct printed_stack *stack);

/* Whether @line, among what is taken for banners, is a stack of folded text. */
bool printed_stack__is_folded(struct span line);

#endif
