/* SPDX-License-Identifier: GPL-2.0-only */
/* From a sample to its stack in the profile, by whichever means it was recorded. */
#ifndef FLAME_FOLD_STACKS_H
#define FLAME_FOLD_STACKS_H

#include "fold/chain_cache.h"
#include "fold/sites.h"

enum stack_method {
	METHOD_NONE,
	METHOD_CHAIN, /* frame pointers, or whatever else the kernel or a decoder followed */
	METHOD_DWARF,
	METHOD_LBR,
};

/* How an event's stacks were recorded. */
struct callchain_param {
	struct perf_event_attr attr;
	enum stack_method method;
	u32 max_stack; /* the kernel cuts its chains here */
	bool has_registers;
	bool was_unwound; /* user frames in a chain are so, and their addresses within their calls
			   */
};

/* Why a stack is not whole. */
enum stack_flaw {
	FLAW_NONE,
	FLAW_NO_CHAIN,
	FLAW_MAX_STACK, /* the first that draws [truncated] */
	FLAW_LBR_FULL,
	FLAW_SHORT_DUMP,
	FLAW_PARTIAL_DUMP, /* the kernel copied less than there was room for */
	FLAW_NO_RULE,
	FLAW_ARCHITECTURE,
	FLAW_NO_DEFERRED_CHAIN,
	FLAW_UNAVOIDABLE, /* the kernel had nothing to give, as in the middle of an exec */
	NR_STACK_FLAWS,
};

#define NR_RECENT_PATHS 32

struct step {
	location_id location;
	stack_id stack;
};

/* What frame pointers leave out between a leaf and the next frame. */
struct skipped_caller {
	location_id leaf, next;
	u64 offset; /* not in the key */
};

typedef ARRAY(u64) address_list;

struct stacks {
	struct profile *profile;
	struct sites *sites;
	const struct unwind_arch *arch[2]; /* by whether the registers are 32-bit */
	u32 lbr_depth;
	location_id truncated, unknown_caller;
	TABLE(struct skipped_caller) skipped;
	struct chain_cache chains;
	ARRAY(location_id) frames; /* of the sample at hand, innermost first */
	address_list unwound; /* its user frames, if a copy of its stack gave them all */
	/* A thread's next stack mostly begins like its last. */
	ARRAY(struct step) recent[NR_RECENT_PATHS];
};

/* @profile and @sites stay the caller's. Returns 0 or a negative errno. */
int stacks__init(struct stacks *stacks, struct profile *profile, struct sites *sites,
		 const char *machine, u32 lbr_depth);
void stacks__exit(struct stacks *stacks);

void callchain_param__init(struct callchain_param *callchain, const struct perf_event_attr *attr);

/* Returns the stack's id or -ENOMEM. */
int stacks__read(struct stacks *stacks, const struct callchain_param *callchain,
		 const struct sample_context *context, enum stack_flaw *flaw);

/* Of the sample that was last read, or none. A caller's address is within its call. */
static inline const address_list *stacks__unwound(const struct stacks *stacks)
{
	return &stacks->unwound;
}

/* For when the profile has been made anew. */
void stacks__forget(struct stacks *stacks);

#endif
