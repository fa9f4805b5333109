// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/symbolizer.h"

#include "symbols/frames.h"

/* An open file is a few mappings, of which a process may have only so many. */
#define MAX_PREFETCHED 1024
/* More would not be done by the time that they are added. */
#define MAX_EXPECTED 16

struct symbolizer {
	struct job_context context;
	job_list jobs;
	ARRAY(u8) states; /* by location */
	struct image_job *expected[MAX_EXPECTED]; /* not yet added */
	u32 nr_expected, nr_prefetched;
};

struct symbolizer *symbolizer__new(const struct search_paths *paths, bool inlines, bool lines)
{
	struct symbolizer *symbolizer = calloc(1, sizeof(*symbolizer));

	if (!symbolizer)
		return NULL;
	symbolizer->context.paths = paths;
	symbolizer->context.inlines = inlines;
	symbolizer->context.lines = lines;
	work_pool__init(&symbolizer->context.pool);
	if (string_pool__add(&symbolizer->context.hinted_symbols, "") < 0) {
		symbolizer__free(symbolizer);
		return NULL;
	}
	return symbolizer;
}

void symbolizer__free(struct symbolizer *symbolizer)
{
	if (!symbolizer)
		return;
	work_pool__exit(&symbolizer->context.pool);
	array__for_each(job, &symbolizer->jobs)
		image_job__free(*job);
	array__exit(&symbolizer->jobs);
	array__exit(&symbolizer->states);
	for (u32 i = 0; i < symbolizer->nr_expected; i++)
		image_job__free(symbolizer->expected[i]);
	string_pool__exit(&symbolizer->context.hinted_symbols);
	array__exit(&symbolizer->context.hints);
	free(symbolizer);
}

static struct image_job *job_of(const struct symbolizer *symbolizer, image_id image)
{
	return image < symbolizer->jobs.nr ? symbolizer->jobs.at[image] : NULL;
}

static struct image_job **find_expected(struct symbolizer *symbolizer, const struct image_ref *ref)
{
	for (u32 i = 0; i < symbolizer->nr_expected; i++) {
		const struct image_ref *other = &symbolizer->expected[i]->ref;

		if (other->kind == ref->kind && !strcmp(other->path, ref->path) &&
		    !strcmp(other->build_id, ref->build_id))
			return &symbolizer->expected[i];
	}
	return NULL;
}

int symbolizer__expect(struct symbolizer *symbolizer, const struct image_ref *ref)
{
	if (symbolizer->nr_expected == MAX_EXPECTED || find_expected(symbolizer, ref))
		return 0;

	struct image_job *job = image_job__new(&symbolizer->context, ref);

	if (!job)
		return -ENOMEM;
	symbolizer->expected[symbolizer->nr_expected++] = job;
	image_job__prefetch(job);
	return 0;
}

int symbolizer__add_image(struct symbolizer *symbolizer, image_id image,
			  const struct image_ref *ref)
{
	if (job_of(symbolizer, image))
		return 0;
	if (image >= symbolizer->jobs.nr && array__resize(&symbolizer->jobs, (size_t)image + 1))
		return -ENOMEM;

	struct image_job **expected = find_expected(symbolizer, ref);

	if (expected) {
		symbolizer->jobs.at[image] = *expected;
		(*expected)->sampled_pid = ref->pid;
		*expected = symbolizer->expected[--symbolizer->nr_expected];
		return 0;
	}

	struct image_job *job = image_job__new(&symbolizer->context, ref);

	if (!job)
		return -ENOMEM;
	symbolizer->jobs.at[image] = job;
	if (ref->kind != IMAGE_JIT && symbolizer->nr_prefetched++ < MAX_PREFETCHED)
		image_job__prefetch(job);
	return 0;
}

int symbolizer__hint(struct symbolizer *symbolizer, location_id location, const char *symbol,
		     u32 distance)
{
	struct job_context *context = &symbolizer->context;
	int id = string_pool__add(&context->hinted_symbols, symbol ?: "");

	if (id < 0 ||
	    (location >= context->hints.nr && array__resize(&context->hints, (size_t)location + 1)))
		return -ENOMEM;
	context->hints.at[location] = (struct hint){ id, distance };
	return 0;
}

enum image_state symbolizer__image_state(const struct symbolizer *symbolizer, image_id image)
{
	const struct image_job *job = job_of(symbolizer, image);

	return job ? job->image.state : IMAGE_NOT_FOUND;
}

enum language symbolizer__language(const struct symbolizer *symbolizer, image_id image)
{
	const struct image_job *job = job_of(symbolizer, image);

	return job ? job->image.language : LANGUAGE_OTHER;
}

enum location_state symbolizer__location_state(const struct symbolizer *symbolizer,
					       location_id location)
{
	return location < symbolizer->states.nr ? symbolizer->states.at[location] :
						  LOCATION_DESCRIBED;
}

int symbolizer__name(struct symbolizer *symbolizer, struct profile *profile)
{
	struct job_context *context = &symbolizer->context;

	if (array__resize(&context->hints, profile->locations.nr) ||
	    array__resize(&symbolizer->states, profile->locations.nr))
		return -ENOMEM;
	for (location_id id = 1; id < profile->locations.nr; id++) {
		const struct location *location = &profile->locations.at[id];
		struct image_job *job = job_of(symbolizer, location->image);
		struct hit hit = { .address = location->offset,
				   .location = id,
				   .after_call = location->flags & LOCATION_RETURN };

		if (job && !location->frame && array__push(&job->hits, hit) < 0)
			return -ENOMEM;
	}
	array__for_each(job, &symbolizer->jobs) {
		if (*job && (*job)->hits.nr)
			image_job__resolve(*job);
	}
	work_pool__drain(&context->pool);

	int err = frames__fill(profile, context, &symbolizer->jobs);

	array__for_each(job, &symbolizer->jobs) {
		if (!*job)
			continue;
		array__for_each(hit, &(*job)->hits)
			symbolizer->states.at[hit->location] = hit->state;
		image_job__clear(*job);
	}
	return err;
}

int symbolizer__renumber(struct symbolizer *symbolizer, const struct copier *copier)
{
	struct job_context *context = &symbolizer->context;
	typeof(symbolizer->states) states = {};
	job_list jobs = {};

	/* Every location has its name, so no hint is needed again. */
	context->hints.nr = 0;
	string_pool__exit(&context->hinted_symbols);
	if (string_pool__add(&context->hinted_symbols, "") < 0 ||
	    array__resize(&jobs, copier->images.nr) ||
	    array__resize(&states, copier->locations.nr)) {
		array__exit(&jobs);
		return -ENOMEM;
	}
	for (location_id old = 1; old < symbolizer->states.nr; old++)
		states.at[copier->locations.at[old]] = symbolizer->states.at[old];
	symbolizer->nr_prefetched = context->prefetched_size = 0;
	for (image_id old = 0; old < symbolizer->jobs.nr; old++) {
		struct image_job *job = symbolizer->jobs.at[old];

		if (!job || !copier->images.at[old]) {
			image_job__free(job);
			continue;
		}
		jobs.at[copier->images.at[old]] = job;
		symbolizer->nr_prefetched += job->prefetched;
		context->prefetched_size += job->image.info.inflated.size;
	}
	array__exit(&symbolizer->jobs);
	array__exit(&symbolizer->states);
	symbolizer->jobs = jobs;
	symbolizer->states = states;
	return 0;
}
