// SPDX-License-Identifier: GPL-2.0-only
#include "fold/stacks.h"

#include "perfdata/user_state.h"

#define CONTEXT_USER_DEFERRED ((u64)-640) /* from Linux 6.19 */
#define DEFAULT_MAX_STACK 127 /* of the sysctl kernel.perf_event_max_stack */
#define DEFERRED_MAX_STACK 510 /* what fits a page of 4 KB */
#define OFFCPU_MAX_STACK 32 /* of the BPF program behind perf record --off-cpu */

int stacks__init(struct stacks *stacks, struct profile *profile, struct sites *sites,
		 const char *machine, u32 lbr_depth)
{
	*stacks = (struct stacks){
		.profile = profile,
		.sites = sites,
		.arch = { unwind_arch__find(machine, false), unwind_arch__find(machine, true) },
		.lbr_depth = lbr_depth,
	};
	return chain_cache__init(&stacks->chains);
}

void stacks__exit(struct stacks *stacks)
{
	chain_cache__exit(&stacks->chains);
	table__exit(&stacks->skipped);
	array__exit(&stacks->frames);
	array__exit(&stacks->unwound);
	for (int i = 0; i < NR_RECENT_PATHS; i++)
		array__exit(&stacks->recent[i]);
}

void stacks__forget(struct stacks *stacks)
{
	stacks->truncated = stacks->unknown_caller = 0;
	table__exit(&stacks->skipped);
	for (int i = 0; i < NR_RECENT_PATHS; i++)
		stacks->recent[i].nr = 0;
}

void callchain_param__init(struct callchain_param *callchain, const struct perf_event_attr *attr)
{
	u64 type = attr->sample_type;

	/* perf's struct may be shorter than ours. All that we read is in this version. */
	*callchain = (struct callchain_param){};
	memcpy(&callchain->attr, attr, PERF_ATTR_SIZE_VER5);
	callchain->has_registers = user_state__is_readable(&callchain->attr);
	callchain->max_stack = attr->sample_max_stack ?: DEFAULT_MAX_STACK;
	if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_BPF_OUTPUT)
		callchain->max_stack = OFFCPU_MAX_STACK;
	if (type & PERF_SAMPLE_BRANCH_STACK &&
	    attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
		callchain->method = METHOD_LBR;
	else if (type & PERF_SAMPLE_REGS_USER && type & PERF_SAMPLE_STACK_USER)
		callchain->method = METHOD_DWARF;
	else if (type & PERF_SAMPLE_CALLCHAIN)
		callchain->method = METHOD_CHAIN;
	callchain->was_unwound = callchain->method == METHOD_DWARF && attr->exclude_callchain_user;
}

/* Adds the next frame out. Returns its site or -ENOMEM. */
static inline int push(struct stacks *stacks, const struct sample_context *context, u64 address,
		       bool kernel, bool after_call)
{
	int site = sites__find(stacks->sites, context, address, kernel, after_call);

	if (unlikely(site < 0 ||
		     array__push(&stacks->frames, sites__get(stacks->sites, site)->location) < 0))
		return -ENOMEM;
	return site;
}

/* *@location is 0 until it is first needed. Returns 0 or -ENOMEM. */
static int push_marker(struct stacks *stacks, location_id *location, const char *name)
{
	if (!*location) {
		int added = profile__named_location(stacks->profile, name, IMAGE_MARKER, false);

		if (added < 0)
			return added;
		*location = added;
	}
	return array__push(&stacks->frames, *location) < 0 ? -ENOMEM : 0;
}

static bool in_kernel(const struct sample *sample)
{
	return sample->cpumode == PERF_RECORD_MISC_KERNEL ||
	       sample->cpumode == PERF_RECORD_MISC_GUEST_KERNEL ||
	       sample->cpumode == PERF_RECORD_MISC_HYPERVISOR;
}

/* Where the user's part of a chain begins. */
struct user_part {
	u32 frame; /* the number of frames if it has none */
	u32 site;
	u64 entry;
};

/* The functions that read frames return a flaw or -ENOMEM. */
static int read_chain(struct stacks *stacks, const struct callchain_param *callchain,
		      const struct sample_context *context, struct user_part *user)
{
	const u64 *chain = context->sample->chain;
	u64 nr = context->sample->nr_chain, marker = 0;
	bool kernel = in_kernel(context->sample), after_call = false;
	int flaw = FLAW_NONE;

	*user = (struct user_part){ .frame = UINT32_MAX };
	for (u64 i = 0; i < nr; i++) {
		if (unlikely(chain[i] >= (u64)PERF_CONTEXT_MAX)) {
			marker = chain[i];
			kernel = marker == (u64)PERF_CONTEXT_KERNEL ||
				 marker == (u64)PERF_CONTEXT_HV ||
				 marker == (u64)PERF_CONTEXT_GUEST_KERNEL;
			after_call = false;
			continue;
		}
		if (unlikely(!marker && i))
			kernel = chain[i] >> 63;

		int site = push(stacks, context,
				chain[i] + (callchain->was_unwound && !kernel && after_call),
				kernel, after_call);

		if (unlikely(site < 0))
			return site;
		if (unlikely(!kernel && user->frame == UINT32_MAX)) {
			/* A deferred chain that never came leaves a cookie, not an address. */
			if (marker == CONTEXT_USER_DEFERRED && i + 1 == nr &&
			    !sites__get(stacks->sites, site)->image) {
				stacks->frames.nr--;
				flaw = FLAW_NO_DEFERRED_CHAIN;
				break;
			}
			*user = (struct user_part){ stacks->frames.nr - 1, site, i };
		}
		after_call = !kernel || !sites__get(stacks->sites, site)->interrupts;
	}
	if (user->frame == UINT32_MAX)
		user->frame = stacks->frames.nr;
	/* The user's part of a deferred chain has a limit of its own. */
	if (marker == CONTEXT_USER_DEFERRED &&
	    stacks->frames.nr - user->frame == DEFERRED_MAX_STACK)
		return FLAW_UNAVOIDABLE;
	if ((marker == CONTEXT_USER_DEFERRED || callchain->was_unwound ?
		     user->frame :
		     stacks->frames.nr) == callchain->max_stack)
		return FLAW_MAX_STACK;
	return flaw;
}

static int unwind(struct stacks *stacks, const struct callchain_param *callchain,
		  const struct sample_context *context)
{
	struct unwind_cursor cursor;
	struct user_state state;
	int error = callchain->has_registers ?
			    user_state__read(&state, &callchain->attr, context->sample) :
			    -EBADMSG;

	if (error == -ENOENT)
		return FLAW_NONE;

	const struct unwind_arch *arch = error ? NULL : stacks->arch[state.abi32];

	if (!arch || !unwind_cursor__init(&cursor, arch, &state.sample))
		return FLAW_ARCHITECTURE;

	for (bool first = true;; first = false) {
		int site = push(stacks, context, cursor.pc, false, cursor.after_call);

		if (site < 0 || array__push(&stacks->unwound, cursor.pc - cursor.after_call) < 0)
			return -ENOMEM;
		if (!sites__get(stacks->sites, site)->image) {
			if (first)
				return FLAW_UNAVOIDABLE;
			stacks->frames.nr--; /* the last step was a wrong guess */
			return FLAW_NO_RULE;
		}

		const struct unwind_rule *rule = sites__unwind_rule(stacks->sites, site, arch);

		if (!rule)
			return -ENOMEM;
		switch (unwind_cursor__step(&cursor, rule)) {
		case UNWIND_MORE:
			continue;
		case UNWIND_END:
			return FLAW_NONE;
		case UNWIND_SHORT:
			if (!state.sample.size)
				return FLAW_UNAVOIDABLE;
			return state.sample.size == state.room ? FLAW_SHORT_DUMP :
								 FLAW_PARTIAL_DUMP;
		default:
			return FLAW_NO_RULE;
		}
	}
}

/* The branch records hold the calls; the chain's user frames, but for the first, are guesses. */
static int read_branches(struct stacks *stacks, const struct sample_context *context,
			 const struct user_part *user)
{
	const struct sample *sample = context->sample;

	if (user->frame < stacks->frames.nr)
		stacks->frames.nr = user->frame + 1;
	else if (push(stacks, context, in_kernel(sample) ? sample->branches[0].to : sample->ip,
		      false, false) < 0)
		return -ENOMEM;
	for (u64 i = 0; i < sample->nr_branches; i++) {
		if (push(stacks, context, sample->branches[i].from, false, false) < 0)
			return -ENOMEM;
	}
	return sample->nr_branches >= stacks->lbr_depth ? FLAW_LBR_FULL : FLAW_NONE;
}

/* Moves the frame that was pushed last. */
static void make_leaf_caller(struct stacks *stacks, const struct user_part *user)
{
	location_id *place = &stacks->frames.at[user->frame + 1];
	location_id added = stacks->frames.at[stacks->frames.nr - 1];

	memmove(place + 1, place, (stacks->frames.nr - user->frame - 2) * sizeof(*place));
	*place = added;
}

/* Frame pointers skip the caller of a function that has not saved its link register. */
static int add_leaf_caller(struct stacks *stacks, const struct callchain_param *callchain,
			   const struct sample_context *context, const struct user_part *user)
{
	const struct sample *sample = context->sample;
	struct user_state state;

	if (user_state__read(&state, &callchain->attr, sample) || !stacks->arch[state.abi32])
		return 0;

	const struct unwind_arch *arch = stacks->arch[state.abi32];
	const struct unwind_rule *rule = sites__unwind_rule(stacks->sites, user->site, arch);

	if (!rule)
		return -ENOMEM;

	u64 caller = unwind__leaf_caller(arch, &state.sample, rule), next = user->entry + 1;

	/* With no stack pointer to tell the size of an address, the mappings have to. */
	for (u64 at = caller; at && context->maps; at = unwind_arch__strip_more(arch, at)) {
		if (maps__find(context->maps, at)) {
			caller = at;
			break;
		}
	}
	if (!caller || (next < sample->nr_chain && sample->chain[next] == caller))
		return 0;
	if (push(stacks, context, caller, false, true) < 0)
		return -ENOMEM;
	make_leaf_caller(stacks, user);
	return 0;
}

/* Without a link register, Go's code can still tell that caller. */
static int add_go_caller(struct stacks *stacks, const struct sample_context *context,
			 const struct user_part *user)
{
	struct images *images = stacks->sites->images;

	if (likely(!images__is_go(images, sites__get(stacks->sites, user->site)->image)))
		return 0;

	const struct location *locations = stacks->profile->locations.at;
	struct skipped_caller key = { stacks->frames.at[user->frame],
				      stacks->frames.at[user->frame + 1], 0 };
	struct location leaf = locations[key.leaf], next = locations[key.next];
	u32 nr_known = stacks->skipped.nr;

	if (next.image != leaf.image || !stacks->arch[0])
		return 0;

	int row = table__intern(&stacks->skipped, &key, offsetof(struct skipped_caller, offset));

	if (row < 0 || !sites__unwind_rule(stacks->sites, user->site, stacks->arch[0]))
		return -ENOMEM;
	if (row == (int)nr_known)
		stacks->skipped.at[row].offset =
			images__skipped_caller(images, leaf.image, leaf.offset, next.offset);

	u64 offset = stacks->skipped.at[row].offset;
	u64 address = context->sample->chain[user->entry] - leaf.offset + offset;

	if (offset == UNWIND_NOT_SKIPPED)
		return 0;
	if ((offset == UNWIND_NOT_KNOWN ?
		     push_marker(stacks, &stacks->unknown_caller, "[unknown caller]") :
		     push(stacks, context, address + 1, false, true)) < 0)
		return -ENOMEM;
	make_leaf_caller(stacks, user);
	return 0;
}

static int read_frames(struct stacks *stacks, const struct callchain_param *callchain,
		       const struct sample_context *context)
{
	const struct sample *sample = context->sample;
	struct user_part user;

	stacks->frames.nr = 0;

	int flaw = read_chain(stacks, callchain, context, &user);
	bool has_user_frames = user.frame < stacks->frames.nr;

	if (flaw < 0)
		return flaw;
	if (callchain->method == METHOD_LBR && sample->nr_branches) {
		flaw = read_branches(stacks, context, &user);
	} else if (callchain->method == METHOD_DWARF && !has_user_frames && !flaw) {
		flaw = unwind(stacks, callchain, context);
		if (flaw)
			stacks->unwound.nr = 0;
	} else if (callchain->has_registers && has_user_frames) {
		if (add_leaf_caller(stacks, callchain, context, &user))
			return -ENOMEM;
	} else if (callchain->method == METHOD_CHAIN && user.frame + 1 < stacks->frames.nr) {
		if (add_go_caller(stacks, context, &user))
			return -ENOMEM;
	} else if (!sample->chain) {
		flaw = FLAW_NO_CHAIN;
	}
	if (flaw >= 0 && !stacks->frames.nr &&
	    push(stacks, context, sample->ip, in_kernel(sample), false) < 0)
		return -ENOMEM;
	return flaw;
}

static __attribute__((noinline)) int read_stack(struct stacks *stacks,
						const struct callchain_param *callchain,
						const struct sample_context *context,
						enum stack_flaw *flaw)
{
	int found = read_frames(stacks, callchain, context);

	if (found < 0 ||
	    (found >= FLAW_MAX_STACK && push_marker(stacks, &stacks->truncated, "[truncated]")))
		return -ENOMEM;
	*flaw = found;

	struct profile *profile = stacks->profile;
	__auto_type path = &stacks->recent[context->thread % NR_RECENT_PATHS];
	u32 depth = stacks->frames.nr, shared = 0;
	const location_id *outermost = &stacks->frames.at[depth - 1];

	while (shared < depth && shared < path->nr &&
	       path->at[shared].location == *(outermost - shared))
		shared++;

	int stack = shared ? (int)path->at[shared - 1].stack : 0;

	if (shared == depth)
		return stack;
	path->nr = shared;
	if (array__reserve(path, depth - shared))
		return -ENOMEM;
	for (u32 i = shared; i < depth; i++) {
		stack = profile__stack(profile, stack, *(outermost - i));
		if (stack < 0)
			break;
		path->at[path->nr++] = (struct step){ *(outermost - i), stack };
	}
	return stack;
}

int stacks__read(struct stacks *stacks, const struct callchain_param *callchain,
		 const struct sample_context *context, enum stack_flaw *flaw)
{
	const struct sample *sample = context->sample;
	struct cached_chain *cached = NULL;

	stacks->unwound.nr = 0;
	/* The next records mostly follow this one, and perf has touched only their first bytes. */
	for (u64 ahead = 0; ahead < sample->nr_chain + 8; ahead += 8)
		__builtin_prefetch((const void *)((uintptr_t)sample->chain + 2048 + ahead * 8));

	/* These decide the stack; a process's epoch ends with the kernel's. */
	if (callchain->method == METHOD_CHAIN && !callchain->has_registers &&
	    context->user_epoch != NO_EPOCH)
		cached = chain_cache__entry(&stacks->chains, sample->chain, sample->nr_chain,
					    sample->ip,
					    (u64)context->user_epoch << 32 |
						    callchain->max_stack << 8 | sample->cpumode);
	if (cached && cached->stack) {
		*flaw = cached->flaw;
		return (int)cached->stack;
	}

	int stack = read_stack(stacks, callchain, context, flaw);

	if (cached && stack > 0) {
		cached->stack = stack;
		cached->flaw = *flaw;
	}
	return stack;
}
