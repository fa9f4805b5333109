// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/image_job.h"

#include "symbols/search.h"

#define NO_ADDRESS UINT64_MAX
/* A thread's first use of a file's DWARF has a cost, which so many bytes of units repay. */
#define BATCH_SIZE (512 << 10)

static int read_segments(struct image_job *job)
{
	GElf_Phdr header;

	for (int i = 0; gelf_getphdr(job->code.elf, i, &header); i++) {
		struct segment segment = { header.p_offset, header.p_filesz, header.p_vaddr };

		if (header.p_type == PT_LOAD && array__push(&job->segments, segment) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int read_symbols(struct image_job *job, const struct image_file *main)
{
	if (!elf__has_symtab(job->debug.elf) && !elf__has_symtab(job->code.elf) &&
	    elf_file__open_mini(&job->mini, job->code.elf) == -ENOMEM)
		return -ENOMEM;
	if (symbol_table__add_file(&job->symbols, main->elf))
		return -ENOMEM;
	/* A module's two files do not agree on addresses. */
	if (job->ref.kind != IMAGE_KERNEL &&
	    (symbol_table__add_file(&job->symbols, job->mini.elf) ||
	     (main != &job->code && symbol_table__add_file(&job->symbols, job->code.elf))))
		return -ENOMEM;
	symbol_table__sort(&job->symbols);
	if (symbol_table__add_stubs(&job->stubs, &job->symbols, job->code.elf))
		return -ENOMEM;
	symbol_table__sort(&job->stubs);
	return 0;
}

static bool is_module(const struct image_job *job)
{
	return job->ref.kind == IMAGE_KERNEL && !image_ref__is_core_kernel(&job->ref);
}

static int load(struct image_job *job)
{
	const struct job_context *context = job->context;
	bool dwarf = context->inlines || context->lines;
	int err = image_file__open(&job->code, context->paths, &job->ref);

	if (err) {
		job->state = err == -ESTALE ? IMAGE_CHANGED : IMAGE_NOT_FOUND;
		return err;
	}
	if (!elf__has_symtab(job->code.elf) || (dwarf && !elf__has_dwarf(job->code.elf)))
		err = image_file__open_debug(&job->debug, context->paths, &job->ref, &job->code);
	if (err == -ENOMEM)
		return err;

	struct image_file *main = job->debug.elf ? &job->debug : &job->code;
	struct image_file *source = elf__has_dwarf(job->code.elf) ? &job->code : main;

	job->state =
		!dwarf && elf__has_dwarf(source->elf) ? IMAGE_HAS_DEBUG_INFO : IMAGE_NO_DEBUG_INFO;
	dwarf &= elf__has_dwarf(source->elf);
	if (is_module(job)) {
		main = source;
		err = dwarf ? elf_file__relocate(source) : -ENOENT;
		if (err)
			return err;
	}
	err = read_segments(job) ?: read_symbols(job, main);
	if (err || !dwarf)
		return err;
	err = debug_info__init(&job->info, source, context->paths, &job->ref, context->lines);
	if (!err)
		job->state = IMAGE_HAS_DEBUG_INFO;
	return err;
}

static void unload(struct image_job *job)
{
	debug_info__exit(&job->info);
	symbol_table__exit(&job->symbols);
	symbol_table__exit(&job->stubs);
	array__exit(&job->segments);
	image_file__close(&job->mini);
	image_file__close(&job->debug);
	image_file__close(&job->code);
}

static u64 address_of_offset(const struct image_job *job, u64 offset)
{
	array__for_each(segment, &job->segments) {
		if (offset - segment->offset < segment->size)
			return offset - segment->offset + segment->address;
	}
	return NO_ADDRESS;
}

/* Where a module was loaded says nothing of its sections, but a symbol and a distance do. */
static int address_of_hint(struct image_job *job, struct hit *hit)
{
	const struct job_context *context = job->context;
	struct hint hint = context->hints.at[hit->location];
	const char *name = string_pool__text(&context->hinted_symbols, hint.symbol);
	u64 start;
	int err = symbol_table__address(&job->symbols, name, &start);

	hit->address = NO_ADDRESS;
	if (!err && symbol_table__find(&job->symbols, start + hint.distance) ==
			    symbol_table__find(&job->symbols, start))
		hit->address = start + hint.distance;
	return err == -ENOMEM ? err : 0;
}

/* Where _text was linked, or NO_ADDRESS. On arm64 it is in no section of code. */
static u64 kernel_text(Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *symbols = elf_getdata(elf__find_section(elf, ".symtab", &header), NULL);
	GElf_Sym symbol;

	for (int i = symbols ? (int)header.sh_info : 0; gelf_getsym(symbols, i, &symbol); i++) {
		if (!strcmp(elf_strptr(elf, header.sh_link, symbol.st_name) ?: "", "_text"))
			return symbol.st_value;
	}
	return NO_ADDRESS;
}

static int find_addresses(struct image_job *job)
{
	u64 text = job->ref.kernel_text ? kernel_text(job->debug.elf ?: job->code.elf) : NO_ADDRESS;

	array__for_each(hit, &job->hits) {
		if (job->ref.kind != IMAGE_KERNEL)
			hit->address = address_of_offset(job, hit->address);
		else if (text != NO_ADDRESS)
			hit->address += text - job->ref.kernel_text;
		else if (address_of_hint(job, hit))
			return -ENOMEM;
	}
	return 0;
}

static int find_units(struct image_job *job)
{
	array__for_each(hit, &job->hits) {
		if (hit->address != NO_ADDRESS && !symbol_table__find(&job->stubs, hit->address) &&
		    debug_info__find_unit(&job->info, hit->address, &hit->unit))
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
	return (a->location > b->location) - (a->location < b->location);
}

static int name_hits(const struct image_job *job, struct hit_batch *batch)
{
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	const struct symbol *last = NULL;
	int name = string_pool__add(&batch->strings, "");

	for (u32 i = 0; name >= 0 && i < batch->nr_hits; i++) {
		struct hit *hit = &batch->hits[i];
		const struct symbol *stub = symbol_table__find(&job->stubs, hit->address);
		const struct symbol *symbol =
			stub ?: symbol_table__find(&job->symbols, hit->address);

		if (!symbol)
			continue;
		if (symbol != last) {
			text.length = 0;
			if (job->ref.kind == IMAGE_JIT)
				outbuf__puts(&text, symbol->name);
			else
				symbol_table__name(stub ? &job->stubs : &job->symbols, symbol,
						   &text);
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

static void run_batch(struct task *task)
{
	struct batch_job *part = task__owner(task, struct batch_job, task);
	struct image_job *job = part->image;

	part->error = name_hits(job, &part->batch);
	if (!part->error && job->info.elf)
		part->error = hit_batch__read_units(&part->batch, &job->info, &job->symbols,
						    job->context->inlines, job->context->lines);
	/* Closing takes time, so it is put off for the images whose number is bounded. */
	if (arrive(job) && !job->prefetched)
		unload(job);
}

/* Whole units go into batches, in a way that does not depend on the number of threads. */
static int make_batches(struct image_job *job)
{
	u64 size = BATCH_SIZE;

	array__sort(&job->hits, compare_hits);
	array__for_each(hit, &job->hits) {
		struct batch_job part = { .batch.hits = hit, .image = job, .task.run = run_batch };

		if (hit == job->hits.at || hit->unit != hit[-1].unit) {
			if (size >= BATCH_SIZE && array__push(&job->batches, part) < 0)
				return -ENOMEM;
			size = (size < BATCH_SIZE ? size : 0) +
			       debug_info__unit_size(&job->info, hit->unit);
		}
		job->batches.at[job->batches.nr - 1].batch.nr_hits++;
	}
	return 0;
}

static void load_and_note_error(struct image_job *job)
{
	if (load(job) == -ENOMEM)
		job->error = -ENOMEM;
}

static void run_resolve(struct task *task)
{
	struct image_job *job = task__owner(task, struct image_job, resolve);

	if (!job->prefetched)
		load_and_note_error(job);
	job->trust_hints = job->ref.kind != IMAGE_USER || !job->symbols.nr;
	if (!job->error)
		job->error = find_addresses(job);
	if (!job->error && job->info.elf)
		job->error = find_units(job);
	if (!job->error)
		job->error = make_batches(job);
	if (job->error || !job->batches.nr) {
		unload(job);
		return;
	}
	/* Urgent, so that few images are open at a time. */
	job->nr_awaited = job->batches.nr;
	array__for_each(part, &job->batches)
		work_pool__submit(&job->context->pool, &part->task, true);
}

static void run_load(struct task *task)
{
	struct image_job *job = task__owner(task, struct image_job, load);

	load_and_note_error(job);
	if (arrive(job))
		run_resolve(&job->resolve);
}

void image_job__prefetch(struct image_job *job)
{
	job->prefetched = true;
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
		.state = IMAGE_NOT_FOUND,
		.load.run = run_load,
		.resolve.run = run_resolve,
		.nr_awaited = 1,
	};
	job->ref.path = memcpy(job + 1, ref->path, path_size);
	job->ref.build_id = memcpy((char *)(job + 1) + path_size, ref->build_id, id_size);
	return job;
}

void image_job__free(struct image_job *job)
{
	if (!job)
		return;
	unload(job);
	array__for_each(part, &job->batches) {
		string_pool__exit(&part->batch.strings);
		array__exit(&part->batch.scopes);
	}
	array__exit(&job->batches);
	array__exit(&job->hits);
	free(job);
}
