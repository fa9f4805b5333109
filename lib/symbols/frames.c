// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/frames.h"

#include "base/demangle.h"
#include "base/jit_name.h"

/* The frame that a scope was inlined into, when @function is the outermost. */
struct caller {
	frame_id frame;
	function_id function;
};

/* Copies the results for one image into the profile. The arrays hold ids, or 0 if not yet known. */
struct merge {
	struct profile *profile;
	const struct job_context *context;
	image_id image;
	const struct hit_batch *batch;
	ARRAY(string_id) strings; /* by the batch's strings */
	ARRAY(function_id) functions; /* the same */
	ARRAY(struct caller) callers; /* by its scopes */
	ARRAY(u32) chain;
	ARRAY(function_id) hinted; /* by hinted symbols; valid if of this image */
	function_id unnamed;
	struct outbuf text;
};

/* Like the others below, it returns an id of the profile's or -ENOMEM. */
static int merge_string(struct merge *merge, string_id local)
{
	if (!local || merge->strings.at[local])
		return local ? (int)merge->strings.at[local] : 0;

	int id = profile__string(merge->profile, string_pool__text(&merge->batch->strings, local));

	merge->strings.at[local] = id;
	return id;
}

static int unnamed_function(struct merge *merge)
{
	if (!merge->unnamed)
		merge->unnamed = profile__unnamed_function(merge->profile, merge->image);
	return (int)merge->unnamed;
}

static int merge_function(struct merge *merge, string_id local)
{
	if (!local)
		return unnamed_function(merge);
	if (!merge->functions.at[local])
		merge->functions.at[local] = profile__function(
			merge->profile, string_pool__text(&merge->batch->strings, local),
			merge->image, 0);
	return (int)merge->functions.at[local];
}

static int symbol_function(struct merge *merge, const char *symbol)
{
	struct jit_source source;

	merge->text.length = 0;
	/* Inlined frames and lines come from the DWARF that perf inject has made, if any. */
	if (merge->profile->images.at[merge->image].kind == IMAGE_JIT)
		jit_name__read(symbol, &merge->text, &source);
	else
		demangle(&merge->text, symbol);

	const char *name = outbuf__string(&merge->text);

	return name ? profile__function(merge->profile, name, merge->image, 0) : -ENOMEM;
}

static int hinted_function(struct merge *merge, string_id symbol)
{
	const char *name = string_pool__text(&merge->context->hinted_symbols, symbol);
	struct profile *profile = merge->profile;
	function_id known = merge->hinted.at[symbol];

	if (!symbol || !merge->image)
		return unnamed_function(merge);
	if (known && profile->functions.at[known].image == merge->image)
		return (int)known;

	int id = symbol_function(merge, name);

	if (id >= 0)
		merge->hinted.at[symbol] = id;
	return id;
}

static int add_frame(struct merge *merge, int outer, int function, string_id file, u32 line)
{
	int path = merge_string(merge, file);

	if (outer < 0 || function < 0 || path < 0)
		return -ENOMEM;
	return profile__frame(merge->profile,
			      (struct frame){ outer, function, path, line, outer != 0 });
}

/* The function that the code of @hit belongs to, whatever was inlined there. */
static int outer_function(struct merge *merge, const struct image_job *job, const struct hit *hit)
{
	string_id hint = merge->context->hints.at[hit->location].symbol;
	const struct scope *scopes = merge->batch->scopes.at;
	u32 scope = hit->scope;
	const char *name = string_pool__text(&merge->batch->strings, hit->symbol);
	const char *perfs = string_pool__text(&merge->context->hinted_symbols, hint);

	if (hit->symbol && job->ref.kind == IMAGE_JIT)
		return symbol_function(merge, name);
	if (hint && (hit->symbol ? is_mangled(name) && !is_mangled(perfs) : job->trust_hints))
		return hinted_function(merge, hint);
	if (!scope || (hit->symbol && !is_mangled(name)))
		return merge_function(merge, hit->symbol);
	while (scopes[scope].outer)
		scope = scopes[scope].outer;
	return merge_function(merge, scopes[scope].name ?: hit->symbol);
}

static int merge_hit(struct merge *merge, const struct image_job *job, const struct hit *hit)
{
	const struct scope *scopes = merge->batch->scopes.at;
	int function = outer_function(merge, job, hit), outer = 0;
	u32 scope = hit->scope;

	/* Climb to the function, or to a scope whose callers an earlier hit has added. */
	merge->chain.nr = 0;
	for (; scope && scopes[scope].outer; scope = scopes[scope].outer) {
		if (merge->callers.at[scope].function == (function_id)function) {
			outer = (int)merge->callers.at[scope].frame;
			break;
		}
		if (array__push(&merge->chain, scope) < 0)
			return -ENOMEM;
	}

	int current = outer ? merge_function(merge, scopes[scope].name) : function;

	while (merge->chain.nr) {
		scope = merge->chain.at[--merge->chain.nr];
		outer = add_frame(merge, outer, current, scopes[scope].call_file,
				  scopes[scope].call_line);
		if (outer < 0)
			return outer;
		merge->callers.at[scope] = (struct caller){ outer, function };
		current = merge_function(merge, scopes[scope].name);
	}
	return add_frame(merge, outer, current, hit->file, hit->line);
}

static int merge_batch(struct merge *merge, const struct image_job *job,
		       const struct hit_batch *batch)
{
	merge->batch = batch;
	merge->strings.nr = merge->functions.nr = merge->callers.nr = 0;
	if (array__resize(&merge->strings, batch->strings.nr) ||
	    array__resize(&merge->functions, batch->strings.nr) ||
	    array__resize(&merge->callers, batch->scopes.nr))
		return -ENOMEM;
	for (u32 i = 0; i < batch->nr_hits; i++) {
		int frame = merge_hit(merge, job, &batch->hits[i]);

		if (frame < 0)
			return frame;
		merge->profile->locations.at[batch->hits[i].location].frame = frame;
	}
	return 0;
}

static void turn_to(struct merge *merge, image_id image)
{
	if (image != merge->image)
		merge->unnamed = 0;
	merge->image = image;
}

static int merge_all(struct merge *merge, const job_list *jobs)
{
	struct profile *profile = merge->profile;

	if (array__resize(&merge->hinted, merge->context->hinted_symbols.nr))
		return -ENOMEM;
	for (image_id image = 0; image < jobs->nr; image++) {
		const struct image_job *job = jobs->at[image];

		if (!job)
			continue;
		if (job->error)
			return job->error;
		turn_to(merge, image);
		array__for_each(part, &job->batches) {
			if (part->error || merge_batch(merge, job, &part->batch))
				return -ENOMEM;
		}
	}
	/* What is left is in no image that was added. */
	for (location_id id = 1; id < profile->locations.nr; id++) {
		if (profile->locations.at[id].frame)
			continue;
		turn_to(merge, profile->locations.at[id].image);

		int function = hinted_function(merge, merge->context->hints.at[id].symbol);
		int frame = add_frame(merge, 0, function, 0, 0);

		if (frame < 0)
			return frame;
		profile->locations.at[id].frame = frame;
	}
	return 0;
}

int frames__fill(struct profile *profile, const struct job_context *context, const job_list *jobs)
{
	struct merge merge = { .profile = profile, .context = context, .text.fd = OUTBUF_MEMORY };
	int err = merge_all(&merge, jobs);

	/* Frames are part of the key of a location. */
	table__unhash(&profile->locations);
	array__exit(&merge.strings);
	array__exit(&merge.functions);
	array__exit(&merge.callers);
	array__exit(&merge.chain);
	array__exit(&merge.hinted);
	outbuf__exit(&merge.text);
	return err;
}
