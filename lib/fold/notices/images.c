// SPDX-License-Identifier: GPL-2.0-only
#include "base/outbuf.h"
#include "fold/notices/remedies.h"

#define NR_NAMED 3 /* the heaviest images of a notice */

/* Below ->percent a flaw is what any recording has: a stripped loader, libc's own frames. */
static const struct wording {
	const char *kind, *cause;
	u32 percent;
} wordings[NR_IMAGE_FLAWS] = {
	[CHANGED] = { "changed",
		      "of the profile runs through a file that has changed since it was recorded (its build id differs)",
		      0 },
	[REWRITTEN] = { "changed",
			"of the profile runs through a file that was written over while it was being read, so names and stacks may be missing or wrong",
			0 },
	[TOO_LARGE] = { "too-large",
			"of the profile runs through a file whose symbols or debug info would grow past the limit, so names or inlined functions are missing",
			0 },
	[REFUSED_CFI] = { "unwind-tables",
			  "of the stacks run through code whose unwind tables are malformed or past a limit, and may be wrong or truncated",
			  0 },
	[SAME_PATH] = { "same-path",
			"of the profile may have wrong names, since several files ran under one path",
			2 },
	[NO_FRAME_POINTERS] = { "frame-pointers",
				"of the stacks end at their first function, as they do without frame pointers",
				10 },
	[NO_SYMBOLS] = { "symbols", "of the profile is in code without symbols", 5 },
	[NO_JIT_MAP] = { "jit-map", "of the profile is in JIT code that no map file names", 5 },
	[FOREIGN_JIT_MAP] = { "jit-map",
			      "of the profile is in JIT code whose map file is another user's, and is not believed",
			      5 },
	[REUSED_JIT_CODE] = { "jit-reuse",
			      "of the profile may have wrong names, since other JIT code has been at its addresses, and the map tells no times",
			      10 },
	[NO_PYTHON_NAMES] = { "python",
			      "of the stacks run Python code, and show only the C functions of its interpreter",
			      10 },
	[NO_KERNEL_SYMBOLS] = { "kernel-symbols",
				"of the profile is in kernel code without symbols", 2 },
	[NO_DEBUG_INFO] = { "debug-info",
			    "of the profile is in code without debug info, so inlined functions do not show",
			    10 },
	[NO_DEBUG_FILE] = { "debug-info",
			    "of the profile is in code without debug info, since its debug file was not found, so inlined functions do not show",
			    10 },
	[NO_SPLIT_UNIT] = { "debug-info",
			    "of the profile is in code whose .dwo or .dwp file was not found, so inlined functions do not show",
			    2 },
};

/* The traits of a location: a bit for each flaw of a path, and these. A stack has its frames'. */
#define PATH_FLAWS ((1 << NR_PATH_FLAWS) - 1)
#define IS_CODE (1 << NR_PATH_FLAWS)
#define IS_USER (2 << NR_PATH_FLAWS) /* and mapped */
#define HAS_USER_CALLER (4 << NR_PATH_FLAWS) /* of a stack: several frames are IS_USER */
#define IS_JIT (8 << NR_PATH_FLAWS)
#define RUNS_PYTHON (16 << NR_PATH_FLAWS)

_Static_assert(RUNS_PYTHON <= UINT16_MAX, "traits are small, since there are many stacks");

struct audited_image {
	u64 weights[NR_IMAGE_FLAWS];
	bool rewritten;
};

struct audit {
	const struct notice_input *input;
	const struct profile *profile;
	ARRAY(u16) locations, stacks; /* traits */
	ARRAY(struct audited_image) images;
};

static enum image_state state_of(const struct audit *audit, image_id image)
{
	return symbolizer__image_state(audit->input->symbolizer, image);
}

static const char *path_of(const struct profile *profile, image_id image)
{
	return profile__text(profile, profile->images.at[image].path);
}

static const struct function *function_at(const struct profile *profile, location_id location)
{
	const struct frame *frame = &profile->frames.at[profile->locations.at[location].frame];

	while (frame->outer)
		frame = &profile->frames.at[frame->outer];
	return &profile->functions.at[frame->function];
}

static bool runs_python(const struct profile *profile, location_id location)
{
	const char *name = profile__text(profile, function_at(profile, location)->name);

	return !strncmp(name, "_PyEval_EvalFrameDefault", 24) ||
	       !strcmp(name, "PyEval_EvalFrameEx");
}

static u8 flaws_at(const struct audit *audit, location_id location)
{
	const struct profile *profile = audit->profile;
	image_id id = profile->locations.at[location].image;
	const struct image *image = &profile->images.at[id];

	if (audit->images.at[id].rewritten)
		return 1 << REWRITTEN;
	switch (state_of(audit, id)) {
	case IMAGE_CHANGED:
		/* Another kernel's vmlinux in the usual places is no news, unless asked for. */
		return (image->kind != IMAGE_KERNEL || audit->input->given_vmlinux) << CHANGED;
	case IMAGE_TOO_LARGE:
		return (audit->input->wants_debug_info ||
			function_at(profile, location)->flags & FUNCTION_UNNAMED)
		       << TOO_LARGE;
	default:
		return 0;
	}
}

static int trace_locations(struct audit *audit)
{
	const struct profile *profile = audit->profile;
	const struct images *images = audit->input->images;

	for (image_id id = 1; id < profile->images.nr; id++)
		audit->images.at[id].rewritten =
			state_of(audit, id) == IMAGE_REWRITTEN || images__was_rewritten(images, id);
	for (location_id id = 1; id < profile->locations.nr; id++) {
		const struct location *location = &profile->locations.at[id];
		int refused = images__was_refused(images, location->image, location->offset);
		u32 kind = profile->images.at[location->image].kind;

		if (refused < 0)
			return refused;
		audit->locations.at[id] = flaws_at(audit, id) | refused << REFUSED_CFI;
		if (kind == IMAGE_USER || kind == IMAGE_JIT)
			audit->locations.at[id] |= location->image ? IS_CODE | IS_USER : IS_CODE;
		else if (kind == IMAGE_KERNEL)
			audit->locations.at[id] |= IS_CODE;
		else if (kind == IMAGE_MARKER) /* it stands for callers, and has its own notice */
			audit->locations.at[id] |= HAS_USER_CALLER;
		if (kind == IMAGE_JIT)
			audit->locations.at[id] |= IS_JIT;
		else if (kind == IMAGE_USER && runs_python(profile, id))
			audit->locations.at[id] |= RUNS_PYTHON;
	}
	return 0;
}

static void trace_stacks(struct audit *audit)
{
	const struct profile *profile = audit->profile;

	for (stack_id id = 1; id < profile->stacks.nr; id++) {
		u16 outer = audit->stacks.at[profile->stacks.at[id].parent];
		u16 own = audit->locations.at[profile->stacks.at[id].location];

		audit->stacks.at[id] = outer | own | (outer & own & IS_USER ? HAS_USER_CALLER : 0);
	}
}

/* The innermost location of @stack that has @trait, or 0. */
static location_id find(const struct audit *audit, stack_id stack, u16 trait)
{
	const struct stack *stacks = audit->profile->stacks.at;

	for (; audit->stacks.at[stack] & trait; stack = stacks[stack].parent) {
		if (audit->locations.at[stacks[stack].location] & trait)
			return stacks[stack].location;
	}
	return 0;
}

static bool starts_a_thread(const struct profile *profile, location_id location)
{
	static const char *const names[] = { "main",   "_start",  "clone",
					     "clone3", "__clone", "__clone3" };
	const char *name = profile__text(profile, function_at(profile, location)->name);

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i]))
			return true;
	}
	return false;
}

static void charge(struct audit *audit, image_id image, enum image_flaw flaw, u64 weight)
{
	u64 *sum = &audit->images.at[image].weights[flaw];

	*sum = saturating_add(*sum, weight);
}

/* What the code at @leaf lacks, or NR_IMAGE_FLAWS. */
static enum image_flaw naming_flaw(const struct audit *audit, location_id leaf)
{
	const struct notice_input *input = audit->input;
	image_id image = audit->profile->locations.at[leaf].image;
	bool unnamed = function_at(audit->profile, leaf)->flags & FUNCTION_UNNAMED;
	u32 kind = audit->profile->images.at[image].kind;

	if (kind == IMAGE_KERNEL)
		return unnamed ? NO_KERNEL_SYMBOLS : NR_IMAGE_FLAWS;
	if (kind == IMAGE_JIT && unnamed)
		return jit__was_refused(input->jit, image) ? FOREIGN_JIT_MAP : NO_JIT_MAP;
	if (kind == IMAGE_JIT)
		return jit__is_doubtful(input->jit, leaf) ? REUSED_JIT_CODE : NR_IMAGE_FLAWS;
	if (unnamed)
		return NO_SYMBOLS;
	if (!input->wants_debug_info)
		return NR_IMAGE_FLAWS;
	if (state_of(audit, image) != IMAGE_HAS_DEBUG_INFO)
		return state_of(audit, image) == IMAGE_NO_DEBUG_FILE ? NO_DEBUG_FILE :
								       NO_DEBUG_INFO;
	switch (symbolizer__location_state(input->symbolizer, leaf)) {
	case LOCATION_NO_UNIT:
		return NO_DEBUG_INFO;
	case LOCATION_NO_SPLIT_UNIT:
		return NO_SPLIT_UNIT;
	default:
		return NR_IMAGE_FLAWS;
	}
}

/* Names and debug info are judged where the time was spent, at the leaf. */
static void audit_total(struct audit *audit, const struct total *total)
{
	const struct profile *profile = audit->profile;
	const struct location *locations = profile->locations.at;
	const struct callchain_param *callchain = audit->input->tally->callchain;
	location_id leaf = find(audit, total->stack, IS_CODE);
	image_id image = locations[leaf].image;

	for (enum image_flaw flaw = 0; flaw < NR_PATH_FLAWS; flaw++) {
		location_id flawed = find(audit, total->stack, 1 << flaw);

		if (flawed)
			charge(audit, locations[flawed].image, flaw, total->weight);
	}
	if (images__is_ambiguous(audit->input->images, image))
		charge(audit, image, SAME_PATH, total->weight);
	if (callchain->method == METHOD_CHAIN && !callchain->attr.exclude_callchain_user &&
	    !(audit->stacks.at[total->stack] & HAS_USER_CALLER)) {
		location_id only = find(audit, total->stack, IS_USER);

		if (only && !starts_a_thread(profile, only))
			charge(audit, locations[only].image, NO_FRAME_POINTERS, total->weight);
	}
	if ((audit->stacks.at[total->stack] & (RUNS_PYTHON | IS_JIT)) == RUNS_PYTHON)
		charge(audit, locations[find(audit, total->stack, RUNS_PYTHON)].image,
		       NO_PYTHON_NAMES, total->weight);

	/* The cause is told already, or nothing can name the code: the vDSO's inner functions. */
	if (!leaf || audit->locations.at[leaf] & PATH_FLAWS & ~(1 << REFUSED_CFI) ||
	    !strncmp(path_of(profile, image), "[vdso", 5))
		return;

	enum image_flaw flaw = naming_flaw(audit, leaf);

	if (flaw != NR_IMAGE_FLAWS)
		charge(audit, image, flaw, total->weight);
}

/* It takes the weights of the images that it names. */
static int report(struct audit *audit, enum image_flaw flaw)
{
	struct outbuf cause CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const struct wording *wording = &wordings[flaw];
	u64 part = 0, whole = audit->input->tally->weight;

	array__for_each(image, &audit->images)
		part = saturating_add(part, image->weights[flaw]);
	if (!is_at_least(part, whole, wording->percent))
		return 0;
	outbuf__puts(&cause, wording->cause);

	const char *remedy = NULL;

	for (int named = 0; named <= NR_NAMED; named++) {
		image_id heaviest = 0;

		for (image_id image = 1; image < audit->images.nr; image++) {
			if (audit->images.at[image].weights[flaw] >
			    audit->images.at[heaviest].weights[flaw])
				heaviest = image;
		}
		if (!audit->images.at[heaviest].weights[flaw])
			break;
		audit->images.at[heaviest].weights[flaw] = 0;
		remedy = remedy ?: remedy__for_image(audit->input, flaw, heaviest);

		const char *path = path_of(audit->profile, heaviest);

		if (named == NR_NAMED)
			outbuf__puts(&cause, " and others");
		else
			outbuf__printf(&cause, "%s %s", named ? "," : ":",
				       *path ? path : "addresses with no mapping");
	}

	const char *text = outbuf__string(&cause);

	if (!text ||
	    profile__notice(audit->input->profile, wording->kind, part, whole, text, remedy) < 0)
		return -ENOMEM;
	return 0;
}

int notices__add_for_images(const struct notice_input *input)
{
	struct audit audit = { .input = input, .profile = input->profile };
	int error = array__resize(&audit.locations, input->profile->locations.nr)   ?:
			    array__resize(&audit.stacks, input->profile->stacks.nr) ?:
			    array__resize(&audit.images, input->profile->images.nr) ?:
			    trace_locations(&audit);

	if (!error) {
		trace_stacks(&audit);
		array__for_each(total, &input->profile->totals) {
			if (total->event == input->event)
				audit_total(&audit, total);
		}
	}
	for (enum image_flaw flaw = 0; !error && flaw < NR_IMAGE_FLAWS; flaw++)
		error = report(&audit, flaw);
	array__exit(&audit.locations);
	array__exit(&audit.stacks);
	array__exit(&audit.images);
	return error;
}
