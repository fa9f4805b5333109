// SPDX-License-Identifier: GPL-2.0-only
#include "base/outbuf.h"
#include "notices.h"

#define NR_NAMED 3 /* the heaviest images of a notice */

enum image_flaw {
	CHANGED,
	SAME_PATH,
	NO_FRAME_POINTERS,
	NO_SYMBOLS,
	NO_JIT_MAP,
	NO_KERNEL_SYMBOLS,
	NO_DEBUG_INFO,
	NR_IMAGE_FLAWS,
};

/* Below ->percent a flaw is what any recording has: a stripped loader, libc's own frames. */
static const struct wording {
	const char *kind, *cause, *remedy;
	u32 percent;
} wordings[NR_IMAGE_FLAWS] = {
	[CHANGED] = { "changed",
		      "of the profile runs through a file that has changed since it was recorded (its build id differs)",
		      "Bring the recorded one with perf archive or --symfs, or record again", 0 },
	[SAME_PATH] = { "same-path",
			"of the profile may have wrong names, since several files ran under one path",
			"Record with: perf record --buildid-mmap", 2 },
	[NO_FRAME_POINTERS] = { "frame-pointers",
				"of the stacks end at their first function, as they do without frame pointers",
				"Build with -fno-omit-frame-pointer (Java: -XX:+PreserveFramePointer), or record with: perf record --call-graph dwarf",
				10 },
	[NO_SYMBOLS] = { "symbols", "of the profile is in code without symbols",
			 "Install its debug package, set DEBUGINFOD_URLS, or bring the files with perf archive or --symfs",
			 5 },
	[NO_JIT_MAP] = { "jit-map", "of the profile is in JIT code that no map file names",
			 "Have the runtime write it: node --perf-basic-prof, java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, python -X perf",
			 5 },
	[NO_KERNEL_SYMBOLS] = { "kernel-symbols",
				"of the profile is in kernel code without symbols",
				"Record and read as root or with the sysctl kernel.kptr_restrict=0, or give perf --kallsyms or --vmlinux",
				2 },
	[NO_DEBUG_INFO] = { "debug-info",
			    "of the profile is in code without debug info, so inlined functions do not show",
			    "Build with -g, install its debug package, or set DEBUGINFOD_URLS",
			    10 },
};

/* What a stack's frames add up to, built from its parent's. */
struct path {
	image_id changed;
	location_id leaf; /* the innermost that is code */
	location_id user_leaf;
	u32 nr_user_frames; /* that are mapped */
};

struct image_weights {
	u64 of[NR_IMAGE_FLAWS];
};

struct audit {
	const struct notice_input *input;
	const struct profile *profile;
	ARRAY(struct path) paths;
	ARRAY(struct image_weights) images;
};

static enum image_state state_of(const struct audit *audit, image_id image)
{
	return symbolizer__image_state(audit->input->images->symbolizer, image);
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

static void trace_paths(struct audit *audit)
{
	const struct profile *profile = audit->profile;

	for (stack_id id = 1; id < profile->stacks.nr; id++) {
		const struct stack *stack = &profile->stacks.at[id];
		image_id image = profile->locations.at[stack->location].image;
		u32 kind = profile->images.at[image].kind;
		struct path path = audit->paths.at[stack->parent];

		if (kind == IMAGE_USER || kind == IMAGE_JIT || kind == IMAGE_KERNEL)
			path.leaf = stack->location;
		if (image && (kind == IMAGE_USER || kind == IMAGE_JIT)) {
			path.user_leaf = stack->location;
			path.nr_user_frames++;
		}
		/* Another kernel's vmlinux in the usual places is no news, unless it was asked for.
		 */
		if (path.leaf == stack->location && profile->images.at[image].path &&
		    (kind != IMAGE_KERNEL || audit->input->given_vmlinux) &&
		    state_of(audit, image) == IMAGE_CHANGED)
			path.changed = image;
		audit->paths.at[id] = path;
	}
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
	u64 *sum = &audit->images.at[image].of[flaw];

	*sum = saturating_add(*sum, weight);
}

/* Names and debug info are judged where the time was spent, at the leaf. */
static void audit_total(struct audit *audit, const struct total *total)
{
	const struct profile *profile = audit->profile;
	const struct path *path = &audit->paths.at[total->stack];
	const struct stack_recipe *recipe = audit->input->tally->recipe;
	image_id image = profile->locations.at[path->leaf].image;
	u32 kind = profile->images.at[image].kind;

	if (path->changed)
		charge(audit, path->changed, CHANGED, total->weight);
	if (images__is_ambiguous(audit->input->images, image))
		charge(audit, image, SAME_PATH, total->weight);
	if (recipe->method == METHOD_CHAIN && !recipe->attr.exclude_callchain_user &&
	    path->nr_user_frames == 1 && !starts_a_thread(profile, path->user_leaf))
		charge(audit, profile->locations.at[path->user_leaf].image, NO_FRAME_POINTERS,
		       total->weight);

	/* Nothing gives the vDSO's inner functions names. */
	if (!path->leaf || (image && path->changed == image) ||
	    !strncmp(path_of(profile, image), "[vdso", 5))
		return;
	if (function_at(profile, path->leaf)->flags & FUNCTION_UNNAMED)
		charge(audit, image,
		       kind == IMAGE_KERNEL ? NO_KERNEL_SYMBOLS :
		       kind == IMAGE_JIT    ? NO_JIT_MAP :
					      NO_SYMBOLS,
		       total->weight);
	else if (kind == IMAGE_USER && audit->input->wants_debug_info &&
		 state_of(audit, image) != IMAGE_HAS_DEBUG_INFO)
		charge(audit, image, NO_DEBUG_INFO, total->weight);
}

/* It takes the weights of the images that it names. */
static int report(struct audit *audit, enum image_flaw flaw)
{
	struct outbuf cause CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const struct wording *wording = &wordings[flaw];
	u64 part = 0, whole = audit->input->tally->weight;

	array__for_each(image, &audit->images)
		part = saturating_add(part, image->of[flaw]);
	if (!is_at_least(part, whole, wording->percent))
		return 0;
	outbuf__puts(&cause, wording->cause);
	for (int named = 0; named <= NR_NAMED; named++) {
		image_id heaviest = 0;

		for (image_id image = 1; image < audit->images.nr; image++) {
			if (audit->images.at[image].of[flaw] > audit->images.at[heaviest].of[flaw])
				heaviest = image;
		}
		if (!audit->images.at[heaviest].of[flaw])
			break;
		audit->images.at[heaviest].of[flaw] = 0;

		const char *path = path_of(audit->profile, heaviest);

		if (named == NR_NAMED)
			outbuf__puts(&cause, " and others");
		else
			outbuf__printf(&cause, "%s %s", named ? "," : ":",
				       *path ? path : "addresses with no mapping");
	}

	const char *text = outbuf__string(&cause);

	if (!text || profile__notice(audit->input->profile, wording->kind, part, whole, text,
				     wording->remedy) < 0)
		return -ENOMEM;
	return 0;
}

int notices__add_for_images(const struct notice_input *input)
{
	struct audit audit = { .input = input, .profile = input->profile };
	int error = array__resize(&audit.paths, input->profile->stacks.nr) ?:
			    array__resize(&audit.images, input->profile->images.nr);

	if (!error) {
		trace_paths(&audit);
		array__for_each(total, &input->profile->totals) {
			if (total->event == input->event)
				audit_total(&audit, total);
		}
	}
	for (enum image_flaw flaw = 0; !error && flaw < NR_IMAGE_FLAWS; flaw++)
		error = report(&audit, flaw);
	array__exit(&audit.paths);
	array__exit(&audit.images);
	return error;
}
