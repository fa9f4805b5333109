// SPDX-License-Identifier: GPL-2.0-only
#include "input/stacks/printed.h"

#include <ctype.h>

#include "base/demangle.h"
#include "input/count.h"
#include "input/frame_name.h"
#include "input/perf/line.h"
#include "input/readers.h"
#include "profile/spelling.h"

/* Tracers do not say which frames are the kernel's, but its stacks begin at one of these. */
static const char *const kernel_entries[] = {
	"entry_SYSCALL",
	"entry_SYSENTER",
	"asm_exc_",
	"asm_sysvec_",
	"asm_common_interrupt",
	"ret_from_fork",
	"ret_from_exception",
	"secondary_startup_64",
	"common_startup_64",
	"el0t_",
	"el0_sync",
	"__secondary_switched",
	"__primary_switched",
	NULL,
};

void printed_stack__init(struct printed_stack *stack, struct lines *lines, struct profile *profile)
{
	*stack = (struct printed_stack){ .lines = lines, .profile = profile };
}

void printed_stack__exit(struct printed_stack *stack)
{
	memo__exit(&stack->memo);
	array__exit(&stack->in_kernel);
	call_chain__exit(&stack->chain);
	array__exit(&stack->keys);
}

/* Cuts off "+12" or "+0xc", and the module or the source line after it. */
static struct span without_offset(struct span symbol)
{
	for (const char *plus = symbol.end;
	     (plus = memrchr(symbol.start, '+', plus - symbol.start));) {
		struct span rest = { plus + 1, symbol.end };
		bool is_hex = span__take_prefix(&rest, "0x");
		const char *digits = rest.start;

		while (rest.start < rest.end &&
		       (is_hex ? isxdigit((u8)*rest.start) : is_digit(*rest.start)))
			rest.start++;
		if (plus > symbol.start && rest.start > digits &&
		    (span__is_empty(rest) || *rest.start == '@' || span__starts_with(rest, " [") ||
		     span__starts_with(rest, " (")))
			return (struct span){ symbol.start, plus };
	}
	return symbol;
}

static struct perf_frame parse_frame(struct span line)
{
	struct span rest = line, address = span__take_first(&rest);
	struct perf_frame frame;

	/* In bpftrace's perf mode, and with BCC's -a, an address comes first. */
	if (span__length(address) < 4 || span__is_empty(rest) || !perf_frame__parse(&frame, line))
		frame = (struct perf_frame){ .symbol = line };
	if (span__is_empty(frame.symbol))
		frame.symbol = span__of("[unknown]");
	frame.inlined |= span__take_prefix(&frame.symbol, "[inlined] ");
	frame.symbol = without_offset(frame.symbol);
	return frame;
}

static int parse_location(struct profile *profile, struct span line)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct outbuf name CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	struct perf_frame frame = parse_frame(line);
	const char *symbol = span__copy(frame.symbol, &text);

	if (!symbol)
		return -ENOMEM;

	/* DTrace's "libc.so.1`read" keeps its module, as it does in the graphs that people have. */
	const char *tick = strchr(symbol, '`'), *bare = tick ? tick + 1 : symbol;
	bool is_jit = spelling__is_jit(symbol);

	outbuf__write(&name, symbol, bare - symbol);
	demangle(&name, bare);

	int image = outbuf__string(&name) ?
			    profile__image(profile, "", "", is_jit ? IMAGE_JIT : IMAGE_USER, 0) :
			    -ENOMEM;
	int id = image < 0 ? image : spelling__frames(profile, name.data, image, frame.inlined);

	id = id < 0 ? id :
		      profile__location(profile, (struct location){ .image = image, .frame = id });
	return id < 0 ? id : 2 * id + span__starts_with_any(span__of(bare), kernel_entries);
}

static int move_to_kernel(struct printed_stack *stack, location_id *location)
{
	struct profile *profile = stack->profile;

	if (*location >= stack->in_kernel.nr && array__resize(&stack->in_kernel, *location + 1))
		return -ENOMEM;

	const struct frame *frame = &profile->frames.at[profile->locations.at[*location].frame];
	int twin =
		(int)stack->in_kernel.at[*location] ?:
						      profile__named_location(
							      profile,
							      profile__text(profile, profile->functions.at[frame->function].name),
							      IMAGE_KERNEL, frame->inlined);

	if (twin < 0)
		return twin;
	*location = stack->in_kernel.at[*location] = twin;
	return 0;
}

static int check_depth(struct printed_stack *stack)
{
	stack->first_line = stack->first_line ?: stack->lines->number;
	return stack->chain.frames.nr + stack->keys.nr < INPUT_MAX_DEPTH ?
		       0 :
		       lines__refuse(stack->lines, TOO_DEEP);
}

int printed_stack__add_frame(struct printed_stack *stack, struct span line)
{
	int *id = memo__find(&stack->memo, line), err = check_depth(stack);

	if (id && unlikely(*id == MEMO_UNSEEN) && span__has(line, '\0')) {
		lines__reject(stack->lines, stack->lines->number, line, "is not text");
		stack->spoiled = true;
		return err;
	}
	if (id && unlikely(*id == MEMO_UNSEEN))
		*id = parse_location(stack->profile, line);
	if (!id || *id < 0 || array__push(&stack->chain.frames, *id / 2) < 0)
		return -ENOMEM;
	while (!err && *id % 2 && !stack->reversed && stack->part < stack->chain.frames.nr)
		err = move_to_kernel(stack, &stack->chain.frames.at[stack->part++]);
	return err;
}

int printed_stack__add_key(struct printed_stack *stack, struct span key)
{
	int location = check_depth(stack) ?: frame_name__folded_location(stack->profile, key);

	if (location < 0)
		return location;
	return array__push(&stack->keys, location) < 0 ? -ENOMEM : 0;
}

static bool is_kernel(const struct profile *profile, location_id location)
{
	return profile->images.at[profile->locations.at[location].image].kind == IMAGE_KERNEL;
}

static void reverse(location_id *from, location_id *to)
{
	for (; from < --to; from++) {
		location_id first = *from;

		*from = *to;
		*to = first;
	}
}

void printed_stack__end_part(struct printed_stack *stack, u32 part)
{
	location_id *frames = stack->chain.frames.at;
	u32 nr = stack->chain.frames.nr;

	if (part && part < nr && is_kernel(stack->profile, frames[nr - 1]) &&
	    !is_kernel(stack->profile, frames[0])) {
		reverse(frames, frames + part);
		reverse(frames + part, frames + nr);
		reverse(frames, frames + nr);
	}
	stack->part = nr;
}

static void clear(struct printed_stack *stack)
{
	stack->first_line = stack->chain.frames.nr = stack->keys.nr = stack->part = 0;
	stack->reversed = stack->spoiled = false;
}

int printed_stack__close(struct printed_stack *stack, thread_id thread, event_id event, u64 count)
{
	if (stack->spoiled) {
		clear(stack);
		return 0;
	}
	while (stack->keys.nr) {
		if (array__push(&stack->chain.frames, stack->keys.at[--stack->keys.nr]) < 0)
			return -ENOMEM;
	}

	int id = call_chain__stack(&stack->chain, stack->profile, 0);

	clear(stack);
	return id < 0 || profile__add(stack->profile,
				      (struct total){ id, thread, event, 0, count, count }) < 0 ?
		       -ENOMEM :
		       0;
}

void printed_stack__abandon(struct printed_stack *stack)
{
	if (stack->first_line)
		lines__reject(stack->lines, stack->first_line, (struct span){},
			      "opens a stack that does not end in a count");
	clear(stack);
}

bool printed_stack__is_folded(struct span line)
{
	struct count unused;

	return count__parse(span__take_last(&line), &unused) && span__has(line, ';') &&
	       *line.start != '#';
}
