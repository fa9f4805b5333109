// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/image_job.h"

#include "symbols/go_names.h"

/* A thread's first use of a file's DWARF has a cost, which so many bytes of units repay. */
#define BATCH_SIZE (512 << 10)
/* Past this, images wait for the end, and are then open only while they are read. */
#define MAX_PREFETCHED_SIZE (512 << 20)

/* Code that is returned to but made no call: the byte before it is another function's. */
static bool starts_trampoline(const struct symbol_table *table, u64 address)
{
	static const char *const names[] = {
		"__restore_rt",	      "__restore",	     "__kernel_rt_sigreturn",
		"__kernel_sigreturn", "__vdso_rt_sigreturn", "__start_context",
	};
	const struct symbol *alias = symbol_table__find(table, address);

	for (; alias && alias < table->at + table->nr && alias->start == address; alias++) {
		for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
			if (!strcmp(alias->name, names[i]))
				return true;
		}
	}
	return false;
}

static int find_address(struct image_job *job, struct hit *hit)
{
	const struct job_context *context = job->context;
	struct hint hint = context->hints.at[hit->location];

	if (job->ref.kind != IMAGE_KERNEL) {
		hit->address = segments__address(&job->image.segments, hit->address);
		if (hit->after_call && hit->address != NO_ADDRESS &&
		    starts_trampoline(&job->image.symbols, hit->address + 1))
			hit->address++;
		return 0;
	}
	if (job->ref.kernel_text && job->image.kernel_text != NO_ADDRESS) {
		hit->address += job->image.kernel_text - job->ref.kernel_text;
		return 0;
	}
	/* Where a module was loaded says nothing of its sections, but a symbol does. */
	return loaded_image__address_in(&job->image,
					string_pool__text(&context->hinted_symbols, hint.symbol),
					hint.distance, &hit->address);
}

static int place_hits(struct image_job *job)
{
	struct loaded_image *image = &job->image;

	array__for_each(hit, &job->hits) {
		if (find_address(job, hit))
			return -ENOMEM;
		if (hit->address != NO_ADDRESS &&
		    loaded_image__find_unit(image, hit->address, &hit->unit))
			return -ENOMEM;
	}
	return 0;
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	if (a->unit != b->unit)
		return a->unit < b->unit ? -1 : 1;
	if (a->address != b->address)
		return a->address < b->address ? -1 : 1;
	return order(a->location, b->location);
}

static int name_hits(const struct image_job *job, struct hit_batch *batch, struct work_quota *quota)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const struct symbol *last = NULL;
	int name = string_pool__add(&batch->strings, "");

	for (u32 i = 0; name >= 0 && i < batch->nr_hits && !quota->exhausted; i++) {
		struct hit *hit = &batch->hits[i];
		const struct symbol_table *table =
			symbol_table__find(&job->image.stubs, hit->address) ? &job->image.stubs :
									      &job->image.symbols;
		const struct symbol *symbol = symbol_table__find(table, hit->address);

		if (!symbol)
			continue;
		if (job->image.info.elf && !hit->unit && !symbol->stub)
			hit->state = LOCATION_NO_UNIT;
		if (symbol != last) {
			text.length = 0;
			if (job->ref.kind == IMAGE_JIT)
				outbuf__puts(&text, symbol->name);
			else
				symbol_table__name(table, symbol, quota, &text);
			work_quota__spend(quota, text.length);
			name = text.error ?:
					    string_pool__add_bytes(&batch->strings, text.data,
								   text.length);
			last = symbol;
		}
		hit->symbol = name;
	}
	return name < 0 ? name : 0;
}

/* Whether the caller is the last of those that were awaited. */
static bool arrive(struct image_job *job)
{
	return !__atomic_sub_fetch(&job->nr_awaited, 1, __ATOMIC_ACQ_REL);
}

static void drop_dwarf(struct image_job *job, enum image_state why)
{
	job->image.state = why;
	array__for_each(hit, &job->hits)
		hit->scope = hit->file = hit->line = 0;
}

/* Forgets all that was read from the files. */
static void drop(struct image_job *job, enum image_state why)
{
	loaded_image__exit(&job->image);
	drop_dwarf(job, why);
	job->trust_hints = true;
	array__for_each(hit, &job->hits)
		hit->symbol = 0;
}

/* Nothing that was read from such a file can be believed, and it is not safe to read on. */
static void drop_if_rewritten(struct image_job *job)
{
	if (loaded_image__was_rewritten(&job->image))
		drop(job, IMAGE_REWRITTEN);
}

static void finish(struct image_job *job)
{
	bool without_symbols = false, without_dwarf = false;

	array__for_each(part, &job->batches) {
		without_symbols |= part->symbol_quota.exhausted;
		without_dwarf |= part->batch.quota.exhausted;
		if (part->batch.too_large)
			job->image.state = IMAGE_TOO_LARGE;
	}
	if (without_symbols)
		drop(job, IMAGE_TOO_LARGE);
	else if (without_dwarf)
		drop_dwarf(job, IMAGE_TOO_LARGE);
	drop_if_rewritten(job);
	/* Closing takes time, so it is put off for those that were prefetched. */
	if (!job->prefetched)
		loaded_image__exit(&job->image);
}

static void run_batch(struct work *task)
{
	struct batch_job *part = task__owner(task, struct batch_job, task);
	struct image_job *job = part->job;

	part->error = name_hits(job, &part->batch, &part->symbol_quota);
	if (!part->error && job->image.info.elf)
		part->error =
			hit_batch__read_units(&part->batch, &job->image.info, &job->image.symbols,
					      job->context->inlines, job->context->lines);
	else if (!part->error && job->image.go.nr_functions)
		part->error = hit_batch__read_go(&part->batch, &job->image.go,
						 job->context->inlines, job->context->lines);
	if (arrive(job))
		finish(job);
}

/* Whole units go into batches, in a way that does not depend on the number of threads. */
static int make_batches(struct image_job *job)
{
	u64 size = BATCH_SIZE;

	job->dwarf_quota_left = QUOTA_FREE + QUOTA_PER_BYTE * (s64)loaded_image__size(&job->image) +
				QUOTA_PER_HIT * (s64)job->hits.nr;
	job->symbol_quota_left = job->dwarf_quota_left;
	array__sort(&job->hits, compare_hits);
	array__for_each(hit, &job->hits) {
		struct batch_job part = { .batch.hits = hit, .job = job, .task.run = run_batch };

		work_quota__init(&part.batch.quota, &job->dwarf_quota_left);
		work_quota__init(&part.symbol_quota, &job->symbol_quota_left);
		if (hit == job->hits.at || hit->unit != hit[-1].unit) {
			int more = debug_info__unit_size(&job->image.info, hit->unit);

			if (more < 0 ||
			    (size >= BATCH_SIZE && array__push(&job->batches, part) < 0))
				return -ENOMEM;
			size = (size < BATCH_SIZE ? size : 0) + more;
		}
		job->batches.at[job->batches.nr - 1].batch.nr_hits++;
	}
	return 0;
}

static void load(struct image_job *job)
{
	const struct job_context *context = job->context;

	job->error = loaded_image__init(&job->image, context->paths, &job->ref, context->inlines,
					context->lines);
}

static void run_resolve(struct work *task)
{
	struct image_job *job = task__owner(task, struct image_job, resolve);

	/*
	 * The prefetch looked under the root of the first process that mapped the file. If it found
	 * no debug info there, look again under the root of the process that was sampled.
	 */
	if (job->sampled_pid != job->ref.pid && job->image.state != IMAGE_HAS_DEBUG_INFO) {
		loaded_image__exit(&job->image);
		job->ref.pid = job->sampled_pid;
		job->prefetched = false;
	}
	if (!job->prefetched)
		load(job);
	drop_if_rewritten(job);
	job->trust_hints = job->ref.kind != IMAGE_USER || !job->image.symbols.nr;
	if (!job->error)
		job->error = place_hits(job) ?: make_batches(job);
	if (job->error || !job->batches.nr) {
		loaded_image__exit(&job->image);
		return;
	}
	/* Urgent, so that few images are open at a time. */
	job->nr_awaited = job->batches.nr;
	array__for_each(part, &job->batches)
		work_pool__submit(&job->context->pool, &part->task, true);
}

static void run_load(struct work *task)
{
	struct image_job *job = task__owner(task, struct image_job, load);
	size_t *size = &job->context->prefetched_size;

	job->prefetched = __atomic_load_n(size, __ATOMIC_RELAXED) < MAX_PREFETCHED_SIZE;
	if (job->prefetched) {
		load(job);
		__atomic_add_fetch(size, job->image.info.inflated.size, __ATOMIC_RELAXED);
	}
	if (arrive(job))
		run_resolve(&job->resolve);
}

void image_job__prefetch(struct image_job *job)
{
	job->nr_awaited++;
	work_pool__submit(&job->context->pool, &job->load, false);
}

void image_job__resolve(struct image_job *job)
{
	if (arrive(job))
		work_pool__submit(&job->context->pool, &job->resolve, false);
}

struct image_job *image_job__new(struct job_context *context, const struct image_ref *ref)
{
	size_t path_size = strlen(ref->path) + 1, id_size = strlen(ref->build_id) + 1;
	struct image_job *job = malloc(sizeof(*job) + path_size + id_size);

	if (!job)
		return NULL;
	*job = (struct image_job){
		.context = context,
		.ref = *ref,
		.sampled_pid = ref->pid,
		.image.state = IMAGE_NOT_FOUND,
		.load.run = run_load,
		.resolve.run = run_resolve,
		.nr_awaited = 1,
	};
	job->ref.path = memcpy(job + 1, ref->path, path_size);
	job->ref.build_id = memcpy((char *)(job + 1) + path_size, ref->build_id, id_size);
	return job;
}

void image_job__clear(struct image_job *job)
{
	array__for_each(part, &job->batches) {
		string_pool__exit(&part->batch.strings);
		array__exit(&part->batch.scopes);
	}
	array__exit(&job->batches);
	array__exit(&job->hits);
	job->nr_awaited = 1;
}

void image_job__free(struct image_job *job)
{
	if (!job)
		return;
	loaded_image__exit(&job->image);
	image_job__clear(job);
	free(job);
}
