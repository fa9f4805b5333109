// SPDX-License-Identifier: GPL-2.0-only
#include "profile/filter.h"

#include <fnmatch.h>

#include "profile/own_code.h"
#include "profile/pattern.h"
#include "profile/rebuild.h"
#include "profile/short_name.h"

/* What a function matches; for a location or a stack, what any of its frames does. */
enum {
	FOCUS = 1,
	IGNORE = 2,
	BASE = 4,
	SKIP_AFTER = 8,
	HIDE = 16,
	IDLE = 32, /* for a stack, of its last real function only */
	BASE_OF_CALLERS = 64,
};

#define ROOTS (BASE | SKIP_AFTER)

/* Where the idle task waits. Whatever else it runs, such as an interrupt, is work. */
static const char *idle_functions =
	"(pv_)?native_(safe_)?halt|(acpi|arch|tdx|xen)_safe_halt|xen_hypercall_sched_op|"
	"(default|do|cpu|cpu_do|arch_cpu|poll|io|xen|amd_e400|enter|exit|r4k_wait|psw)_idle|"
	"(intel|mwait)_idle(_[a-z0-9_]+)?|default_idle_call|default_enter_idle|psw_idle_exit|"
	"cpu_idle_(poll|loop)|cpu_startup_entry|call_cpuidle|"
	"cpuidle_(enter|enter_state|idle_call)|acpi_idle_(do_entry|enter(_[a-z0-9]+)?)|"
	"acpi_processor_ffh_cstate_enter|psci_cpu_suspend_enter|"
	"snooze_loop|(dedicated|shared)_cede_loop|pseries_[a-z]+_idle(_sleep)?|"
	"check_and_cede_processor|ppc64_runlatch_off";

struct location_state {
	u8 matches;
	bool is_inlined; /* all of it, as in text input */
	/* What is left of it, plus one: whole, and from its outermost root on. */
	location_id left[2];
};

struct stack_state {
	stack_id left;
	u8 matches;
};

struct sieve {
	const struct filter *filter;
	struct profile *profile;
	ARRAY(u8) functions;
	ARRAY(bool) system_frames; /* all false without --own-code */
	ARRAY(struct location_state) locations;
	ARRAY(struct stack_state) stacks;
	ARRAY(struct stack) new_stacks;
	ARRAY(frame_id) chain;
};

static void sieve__exit(struct sieve *sieve)
{
	array__exit(&sieve->functions);
	array__exit(&sieve->system_frames);
	array__exit(&sieve->locations);
	array__exit(&sieve->stacks);
	array__exit(&sieve->new_stacks);
	array__exit(&sieve->chain);
}

static u8 base_bit(const struct filter *filter)
{
	return filter->base_keeps_callers ? BASE_OF_CALLERS : BASE;
}

static bool matches_whole(const regex_t *regex, const char *pattern, const char *name)
{
	size_t length = strlen(name);
	regmatch_t match;

	/* inferno takes these names literally: "operator()" and "vfs_read_[k]" should be found. */
	return (!strncmp(pattern, name, length) &&
		(!pattern[length] || !fnmatch("_\\[[kjiw]]", pattern + length, 0))) ||
	       (!regexec(regex, name, 1, &match, 0) && !match.rm_so && !name[match.rm_eo]);
}

/* Sets @bit for the functions that match. With no profile, only checks @pattern. */
static int match(struct sieve *sieve, const char *option, const char *pattern, u8 bit,
		 struct error *error)
{
	const struct profile *profile = sieve->profile;
	bool whole = bit & (ROOTS | IDLE | BASE_OF_CALLERS);
	regex_t regex;
	int err = pattern__compile(&regex, option, pattern, whole ? 0 : REG_NOSUB, error);

	if (err)
		return err;
	for (function_id id = 1; id < sieve->functions.nr; id++) {
		const char *name = profile__text(profile, profile->functions.at[id].name);

		if (whole ? matches_whole(&regex, pattern, name) :
			    !regexec(&regex, name, 0, NULL, 0))
			sieve->functions.at[id] |= bit;
	}
	regfree(&regex);
	return 0;
}

/* Returns how many filters there are, or a negative errno. */
static int match_functions(struct sieve *sieve, struct error *error)
{
	const struct filter *filter = sieve->filter;
	const struct {
		const char *option;
		const pattern_list *patterns;
		u8 bit;
	} lists[] = {
		{ "focus", &filter->focus, FOCUS },
		{ "ignore", &filter->ignore, IGNORE },
		{ "base", &filter->base, base_bit(filter) },
		{ "skip-after", &filter->skip_after, SKIP_AFTER },
		{ "hide", &filter->hide, HIDE },
	};
	int nr = filter->no_idle + filter->collapse_recursion + filter->own_code +
		 filter->short_names;
	int err = filter->no_idle ? match(sieve, "no-idle", idle_functions, IDLE, error) : 0;

	for (u32 i = 0; !err && i < filter->rename.nr; i++, nr++)
		err = pattern__rename(filter->rename.at[i], sieve->profile, error);
	if (!err && filter->short_names && sieve->profile)
		err = short_name__apply(sieve->profile);
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		for (u32 j = 0; !err && j < lists[i].patterns->nr; j++, nr++)
			err = match(sieve, lists[i].option, lists[i].patterns->at[j], lists[i].bit,
				    error);
	}
	return err ?: nr;
}

int filter__check(const struct filter *filter, struct error *error)
{
	struct sieve sieve = { .filter = filter };
	int nr = match_functions(&sieve, error);

	return nr < 0 ? nr : 0;
}

static void match_locations(struct sieve *sieve)
{
	const struct profile *profile = sieve->profile;

	for (location_id id = 1; id < sieve->locations.nr; id++) {
		const struct location *location = &profile->locations.at[id];
		const struct image *image = &profile->images.at[location->image];
		struct location_state *state = &sieve->locations.at[id];

		for (frame_id at = location->frame; at; at = profile->frames.at[at].outer) {
			state->matches |= sieve->functions.at[profile->frames.at[at].function];
			state->is_inlined = profile->frames.at[at].inlined;
		}
		/* Folded text need not mark the kernel's frames. */
		if (image->kind != IMAGE_KERNEL && image->path)
			state->matches &= ~IDLE;
	}
}

static bool is_recursion(const struct sieve *sieve, frame_id caller, function_id callee)
{
	const struct function *functions = sieve->profile->functions.at;

	return sieve->filter->collapse_recursion && caller &&
	       functions[sieve->profile->frames.at[caller].function].name == functions[callee].name;
}

/* Location @id with @frame as its innermost one; 0 for no frame. */
static int relocate(struct profile *profile, location_id id, frame_id frame)
{
	struct location location = profile->locations.at[id];

	if (!frame || frame == location.frame)
		return frame ? (int)id : 0;
	location.frame = frame;
	return profile__location(profile, location);
}

static int sift_location(struct sieve *sieve, location_id id, bool from_root)
{
	struct profile *profile = sieve->profile;
	int left = 0;

	sieve->chain.nr = 0;
	for (frame_id at = profile->locations.at[id].frame; at; at = profile->frames.at[at].outer) {
		if (array__push(&sieve->chain, at) < 0)
			return -ENOMEM;
	}
	while (left >= 0 && sieve->chain.nr) {
		frame_id at = sieve->chain.at[--sieve->chain.nr];
		struct frame frame = profile->frames.at[at];
		u8 matches = sieve->functions.at[frame.function];

		if (matches & BASE_OF_CALLERS)
			sieve->chain.nr = 0;
		from_root = from_root && !(matches & ROOTS);
		if (from_root || (matches & HIDE) || sieve->system_frames.at[at])
			continue;
		frame.outer = left;
		if (is_recursion(sieve, left, frame.function)) {
			frame.outer = profile->frames.at[left].outer;
			frame.inlined = profile->frames.at[left].inlined;
		}
		left = profile__frame(profile, frame);
	}
	return left < 0 ? left : relocate(profile, id, left);
}

/* Equal stacks are made one when the profile is rebuilt. */
static int extend(struct sieve *sieve, int parent, int location)
{
	if (parent < 0 || location <= 0)
		return parent < 0 || location < 0 ? -ENOMEM : parent;
	return array__push(&sieve->new_stacks, (struct stack){ parent, location });
}

/* Of two frames of one name the inner stays, since its line is the one that ran. */
static int collapse(struct sieve *sieve, stack_id parent, location_id callee)
{
	struct profile *profile = sieve->profile;
	struct stack caller = sieve->new_stacks.at[parent];
	frame_id last = profile->locations.at[caller.location].frame;
	frame_id first = profile->locations.at[callee].frame;

	while (profile->frames.at[first].outer)
		first = profile->frames.at[first].outer;
	if (!first || !is_recursion(sieve, last, profile->frames.at[first].function))
		return (int)parent;
	return extend(sieve, (int)caller.parent,
		      relocate(profile, caller.location, profile->frames.at[last].outer));
}

static int sift_stack(struct sieve *sieve, stack_id id)
{
	struct stack stack = sieve->profile->stacks.at[id];
	struct stack_state above = sieve->stacks.at[stack.parent];
	struct location_state *location = &sieve->locations.at[stack.location];
	bool is_root = (location->matches & ROOTS) && !(above.matches & ROOTS);

	if (above.matches & BASE_OF_CALLERS) {
		above.matches |= location->matches & ~ROOTS;
		sieve->stacks.at[id] = above;
		return 0;
	}
	if (!location->left[is_root]) {
		int left = sift_location(sieve, stack.location, is_root);

		if (left < 0)
			return left;
		location->left[is_root] = left + 1;
	}

	int callee = (int)location->left[is_root] - 1, parent = is_root ? 0 : (int)above.left;

	if (sieve->filter->collapse_recursion)
		parent = collapse(sieve, parent, callee);

	int left = extend(sieve, parent, callee);

	if (!location->is_inlined)
		above.matches &= ~IDLE;
	sieve->stacks.at[id] = (struct stack_state){ left, above.matches | location->matches };
	return left < 0 ? left : 0;
}

static bool keeps(const struct sieve *sieve, const struct total *total, u8 matches)
{
	const struct thread *thread = &sieve->profile->threads.at[total->thread];
	u8 needed = (sieve->filter->focus.nr ? FOCUS : 0) |
		    (sieve->filter->base.nr ? base_bit(sieve->filter) : 0);

	/* Other tasks halt too, as when a guest waits for a spinlock. */
	if ((matches & IDLE) && thread->tid <= 0)
		return false;
	return (matches & needed) == needed && !(matches & IGNORE);
}

static int sift(struct sieve *sieve)
{
	struct profile *profile = sieve->profile;

	if (array__resize(&sieve->locations, profile->locations.nr) ||
	    array__resize(&sieve->stacks, profile->stacks.nr) ||
	    array__resize(&sieve->system_frames, profile->frames.nr) ||
	    array__resize(&sieve->new_stacks, 1))
		return -ENOMEM;
	if (sieve->filter->own_code && own_code__find_system(profile, sieve->system_frames.at))
		return -ENOMEM;
	match_locations(sieve);
	for (stack_id id = 1; id < profile->stacks.nr; id++) {
		if (sift_stack(sieve, id))
			return -ENOMEM;
	}
	array__for_each(total, &profile->totals) {
		struct stack_state state = sieve->stacks.at[total->stack];

		total->stack = keeps(sieve, total, state.matches) ? state.left : STACK_DROPPED;
		if ((state.matches & ROOTS) && !sieve->filter->keep_threads)
			total->thread = 0;
	}
	array__exit(&profile->stacks);
	profile__unhash_stacks(profile);
	profile->stacks.raw = sieve->new_stacks.raw;
	sieve->new_stacks.raw = (struct array){};
	return profile__rebuild(profile);
}

int filter__apply(const struct filter *filter, struct profile *profile, struct error *error)
{
	struct sieve sieve CLEANUP(sieve__exit) = { .filter = filter, .profile = profile };
	int nr = array__resize(&sieve.functions, profile->functions.nr) ?:
			 match_functions(&sieve, error);

	return nr > 0 ? sift(&sieve) : nr;
}
