// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/annotate.h"

#include <sys/utsname.h>

#include "annotate/choice.h"
#include "annotate/excerpts.h"
#include "annotate/index.h"
#include "annotate/instructions.h"
#include "profile/pattern.h"
#include "profile/rebuild.h"

#define MAX_LISTINGS 2000
#define MAX_EMBEDDED_CODE (1 << 20)
#define MAX_PRINTED_CODE (8 << 20)

#define NO_FILE "No code: its binary was not found. Give --symfs, or set DEBUGINFOD_URLS."
#define NO_VMLINUX "No code: that takes the kernel's debug package, or --vmlinux."
#define OTHER_BUILD "No code: its binary has been rebuilt since. Give the old one with --symfs."
#define NO_SYMBOL "No code: no symbol of its binary fits."
#define NO_BINARY "No code: it was compiled at run time, or the input does not say where it is."
#define TOO_MUCH "No code: it is past the budget. Choose fewer functions with --function."

/* A location of a chosen function. */
struct place {
	u32 rank;
	location_id location;
};

/* A listing that is to be made. */
struct plan {
	image_id image;
	struct listing listing;
	u32 first_place, end_place; /* those of its function */
};

struct annotator {
	struct profile *profile;
	struct search_paths paths;
	struct choice choice;
	struct listing_index index;
	ARRAY(bool) has_source; /* by listing */
	ARRAY(struct place) places;
	ARRAY(struct binary *) binaries; /* by image */
	ARRAY(struct plan) plans;
	u64 code_left;
	bool has_dropped;
};

static void annotator__exit(struct annotator *annotator)
{
	choice__exit(&annotator->choice);
	listing_index__exit(&annotator->index);
	array__exit(&annotator->has_source);
	array__exit(&annotator->places);
	array__for_each(binary, &annotator->binaries) {
		if (*binary)
			binary__exit(*binary);
		free(*binary);
	}
	array__exit(&annotator->binaries);
	array__exit(&annotator->plans);
}

int annotation__check(const struct annotation *annotation, struct error *error)
{
	array__for_each(map, &annotation->source_maps) {
		if (!strchr(*map, '='))
			return error__set(error, -EINVAL, "--source-map takes OLD=NEW, not '%s'",
					  *map);
	}
	array__for_each(pattern, &annotation->functions) {
		regex_t regex;
		int err = pattern__compile(&regex, "function", *pattern, REG_NOSUB, error);

		if (err)
			return err;
		regfree(&regex);
	}
	return 0;
}

static int compare_places(const void *left, const void *right)
{
	const struct place *a = left, *b = right;

	return order(a->rank, b->rank) ?: order(a->location, b->location);
}

/* Those that are in no listing, or in one that lacks something. */
static int list_places(struct annotator *annotator)
{
	const struct profile *profile = annotator->profile;

	array__for_each(line, &profile->source_lines)
		annotator->has_source.at[line->listing] |= line->number != 0;
	for (location_id id = 1; id < profile->locations.nr; id++) {
		const struct location *location = &profile->locations.at[id];
		u32 rank = annotator->choice.ranks
				   .at[profile__outer_function(profile, location->frame)];
		int row = rank ? listing_index__find(&annotator->index, location) : -ENOENT;
		listing_id listing = row < 0 ? 0 : profile->instructions.at[row].listing;
		bool is_done = row >= 0 && annotator->has_source.at[listing] &&
			       !profile->listings.at[listing].remark;

		if (rank && !is_done &&
		    array__push(&annotator->places, (struct place){ rank, id }) < 0)
			return -ENOMEM;
	}
	array__sort(&annotator->places, compare_places);
	return 0;
}

/* NULL when out of memory. */
static struct binary *binary_of(struct annotator *annotator, image_id image)
{
	struct binary **binary = &annotator->binaries.at[image];

	if (*binary)
		return *binary;
	*binary = malloc(sizeof(**binary));
	if (!*binary || binary__init(*binary, &annotator->paths, annotator->profile, image))
		return NULL;
	return *binary;
}

static const char *why_no_symbol(const struct binary *binary)
{
	if (binary->ref.kind == IMAGE_JIT)
		return NO_BINARY;
	if (binary->ref.kind == IMAGE_KERNEL && !binary->image.symbols.nr)
		return NO_VMLINUX;
	if (binary->image.state == IMAGE_CHANGED)
		return OTHER_BUILD;
	return binary->image.state == IMAGE_NOT_FOUND ? NO_FILE : NO_SYMBOL;
}

static void drop(struct annotator *annotator, listing_id id)
{
	annotator->profile->listings.at[id].function = 0;
	annotator->has_dropped = true;
}

/* Drops the old listings of the function of @listing that are at its place, or have no size. */
static void drop_old(struct annotator *annotator, const struct listing *listing)
{
	for (u32 next = annotator->index.first.at[listing->function]; next;
	     next = annotator->index.next.at[next - 1]) {
		const struct listing *old = &annotator->profile->listings.at[next - 1];

		if (!old->size || (old->start == listing->start && old->size == listing->size))
			drop(annotator, next - 1);
	}
}

static int add_excuse(struct annotator *annotator, function_id function, const char *why)
{
	int remark = profile__string(annotator->profile, why);
	struct listing listing = { .function = function, .remark = remark };

	drop_old(annotator, &listing);
	return remark < 0 || array__push(&annotator->profile->listings, listing) < 0 ? -ENOMEM : 0;
}

static bool holds(const struct profile *profile, const struct listing *listing,
		  const struct location *location)
{
	return location__distance(location, profile, listing->start) < listing->size;
}

/* Plans the listing that holds @location. Returns 0 or -ENOMEM, and may set *@why it did not. */
static int plan_place(struct annotator *annotator, struct plan plan,
		      const struct location *location, const char **why)
{
	const struct profile *profile = annotator->profile;

	if (!profile->images.at[plan.image].path || location->image != plan.image) {
		*why = NO_BINARY;
		return 0;
	}
	if (annotator->plans.nr == MAX_LISTINGS) {
		*why = TOO_MUCH;
		return 0;
	}

	struct binary *binary = binary_of(annotator, plan.image);
	int err = binary ? binary__find_symbol(binary, profile, location, &plan.listing) : -ENOMEM;

	if (err == -ENOMEM)
		return err;
	if (err || plan.listing.size > annotator->code_left) {
		*why = err ? why_no_symbol(binary) : TOO_MUCH;
		return 0;
	}
	annotator->code_left -= plan.listing.size;
	return array__push(&annotator->plans, plan) < 0 ? -ENOMEM : 0;
}

/* A function has several symbols if it is overloaded, or static in several files. */
static int plan_function(struct annotator *annotator, u32 first, u32 end)
{
	const struct profile *profile = annotator->profile;
	function_id function = annotator->choice.at[annotator->places.at[first].rank - 1];
	struct plan plan = {
		profile->functions.at[function].image, { .function = function }, first, end
	};
	u32 first_plan = annotator->plans.nr;
	bool is_kernel = profile->images.at[plan.image].kind == IMAGE_KERNEL;
	const char *excuse = NULL, *why = NULL;

	for (u32 i = first; i < end; i++) {
		const struct location *location =
			&profile->locations.at[annotator->places.at[i].location];
		u32 known = first_plan;

		while (known < annotator->plans.nr &&
		       !holds(profile, &annotator->plans.at[known].listing, location))
			known++;
		if (known < annotator->plans.nr)
			continue;
		/* The kernel's symbols are searched one by one, so one failure is enough. */
		why = is_kernel ? why : NULL;
		if (!why && plan_place(annotator, plan, location, &why))
			return -ENOMEM;
		if (why && listing_index__find(&annotator->index, location) < 0)
			excuse = why;
	}
	return excuse ? add_excuse(annotator, function, excuse) : 0;
}

static int compare_plans(const void *left, const void *right)
{
	const struct plan *a = left, *b = right;

	return order(a->image, b->image)			     ?:
		       order(a->listing.address, b->listing.address) ?:
		       order(a->first_place, b->first_place);
}

/* A binary without a build id may be another one, whose lines do not agree with the samples'. */
static bool fits(const struct annotator *annotator, const struct plan *plan, listing_id id)
{
	const struct profile *profile = annotator->profile;

	for (u32 i = plan->first_place; i < plan->end_place; i++) {
		const struct location *location =
			&profile->locations.at[annotator->places.at[i].location];

		if (holds(profile, &plan->listing, location) &&
		    profile__find_instruction(profile, id, location) < 0)
			return false;
	}
	return true;
}

/* @plans are those of one image. */
static int carry_out(struct annotator *annotator, const struct plan *plans, u32 nr,
		     const pattern_list *source_maps)
{
	struct profile *profile = annotator->profile;
	struct binary *binary = annotator->binaries.at[plans->image];
	listing_id first = profile->listings.nr;

	for (u32 i = 0; i < nr; i++) {
		if (array__push(&profile->listings, plans[i].listing) < 0)
			return -ENOMEM;
	}
	if (instructions__add(profile, binary, first))
		return -ENOMEM;

	bool was_rewritten = loaded_image__was_rewritten(&binary->image);

	for (u32 i = 0; i < nr; i++) {
		if (!was_rewritten && fits(annotator, &plans[i], first + i)) {
			drop_old(annotator, &plans[i].listing);
			continue;
		}
		drop(annotator, first + i);
		if (add_excuse(annotator, plans[i].listing.function, OTHER_BUILD))
			return -ENOMEM;
	}
	return excerpts__add(profile, binary, first, source_maps);
}

static int add_listings(struct annotator *annotator, const pattern_list *source_maps)
{
	struct profile *profile = annotator->profile;
	int err = listing_index__init(&annotator->index, profile)		      ?:
			  array__resize(&annotator->has_source, profile->listings.nr) ?:
			  array__resize(&annotator->binaries, profile->images.nr)     ?:
			  list_places(annotator);

	for (u32 first = 0, end = 0; !err && first < annotator->places.nr; first = end) {
		while (end < annotator->places.nr &&
		       annotator->places.at[end].rank == annotator->places.at[first].rank)
			end++;
		err = plan_function(annotator, first, end);
	}
	array__sort(&annotator->plans, compare_plans);
	for (u32 first = 0, end = 0; !err && first < annotator->plans.nr; first = end) {
		while (end < annotator->plans.nr &&
		       annotator->plans.at[end].image == annotator->plans.at[first].image)
			end++;
		err = carry_out(annotator, &annotator->plans.at[first], end - first, source_maps);
	}
	return err;
}

int annotation__apply(const struct annotation *annotation, struct profile *profile,
		      const struct view *view, struct search_paths paths, bool to_embed,
		      struct error *error)
{
	struct annotator annotator CLEANUP(annotator__exit) = {
		.profile = profile,
		.paths = paths,
		.code_left = to_embed ? MAX_EMBEDDED_CODE : MAX_PRINTED_CODE,
	};
	const char *release = profile__get(profile, &profile->facts, FACT_KERNEL);
	struct utsname host;

	annotator.paths.kernel_release = release;
	annotator.paths.same_machine = release && !uname(&host) && !strcmp(release, host.release);

	int err =
		choice__init(&annotator.choice, profile, view, &annotation->functions, to_embed, error) ?:
			add_listings(&annotator, &annotation->source_maps);

	return !err && annotator.has_dropped ? profile__rebuild(profile) : err;
}

int annotation__remove(struct profile *profile)
{
	array__for_each(listing, &profile->listings)
		listing->function = 0;
	return profile->listings.nr ? profile__rebuild(profile) : 0;
}
