// SPDX-License-Identifier: GPL-2.0-only
#include "fold/images.h"

#include "elf/language.h"
#include "input/perf_names.h"
#include "perfdata/features.h"

/* An image's files, opened when a stack is first unwound through it. */
struct code {
	const struct search_paths *paths;
	struct image_ref ref;
	struct elf_file file, debug;
	struct unwind_table *rules;
	TABLE(u64) refused; /* the offsets whose CFI was */
	u64 inode;
	u64 last_use;
	bool ambiguous;
	bool is_go;
	bool tried;
	bool rewritten; /* so ->rules is asked no more */
};

int images__init(struct images *images, struct profile *profile, const struct session *session,
		 const struct search_paths *paths, struct symbolizer *symbolizer)
{
	*images = (struct images){
		.profile = profile,
		.header = &session->header,
		.is_live = session__is_live(session),
		.paths = paths,
		.symbolizer = symbolizer,
	};
	return images__add_build_ids(images, session->header.features[FEATURE_BUILD_ID]);
}

int images__add_build_ids(struct images *images, struct bytes list)
{
	return build_ids__add(&images->listed, list);
}

int images__process_record(struct images *images, const struct record *record)
{
	if (!record__is_mmap(record) || record__cpumode(record) != PERF_RECORD_MISC_KERNEL)
		return 0;

	const char *path = record__mapped_path(record);

	if (!strncmp(path, KERNEL_IMAGE, strlen(KERNEL_IMAGE)))
		return build_ids__add_mapped(&images->listed, KERNEL_IMAGE, record);
	return modules__add(&images->modules, path);
}

/* With a vmlinux, perf names the kernel after that file, and its sections after the kernel. */
bool images__is_core_kernel(const struct images *images, const char *name)
{
	const char *vmlinux = images->paths->vmlinux;

	return !strncmp(name, "[kernel", 7) || (vmlinux && !strcmp(name, vmlinux));
}

static struct code *code_of(const struct images *images, image_id image)
{
	return image < images->code.nr ? images->code.at[image] : NULL;
}

/* @ref's strings are copied. */
static int add(struct images *images, struct image_ref ref, u64 bias)
{
	struct profile *profile = images->profile;
	int id = profile__image(profile, ref.path, ref.build_id, ref.kind, bias);

	if (id < 0 || code_of(images, id))
		return id;

	struct code *code =
		array__resize(&images->code, profile->images.nr) ? NULL : malloc(sizeof(*code));

	if (!code)
		return -ENOMEM;
	ref.path = profile__text(profile, profile->images.at[id].path);
	ref.build_id = profile__text(profile, profile->images.at[id].build_id);
	*code = (struct code){ .paths = images->paths, .ref = ref };
	images->code.at[id] = code;
	return symbolizer__add_image(images->symbolizer, id, &ref) ?: id;
}

static bool is_gone(const struct images *images, const struct image_ref *ref)
{
	struct elf_file file CLEANUP(elf_file__close) = {};

	return image_file__open(&file, images->paths, ref) == -ENOENT;
}

static int add_perfs(struct images *images, const struct sample_context *context, u64 address,
		     const struct resolved_address *al, bool kernel)
{
	bool core = kernel && images__is_core_kernel(images, al->dso);
	char build_id[BUILD_ID_TEXT_SIZE];
	struct image_ref ref = {
		.path = core   ? KERNEL_IMAGE :
			kernel ? modules__path(&images->modules, al->dso) :
				 al->dso,
		.build_id = build_id,
		.kind = kernel			    ? IMAGE_KERNEL :
			perf_names__is_jit(al->dso) ? IMAGE_JIT :
						      IMAGE_USER,
		.pid = context->sample->pid,
		.kernel_text = core ? images->header->kernel_text : 0,
	};

	if (!ref.path)
		return -ENOMEM;
	/*
	 * perf has the recorded build id or else that of the file on disk, which then is
	 * the file to use. But this machine's kernel and vDSO are no other's.
	 */
	if (!core && strncmp(ref.path, "[vdso", 5) != 0)
		build_id__format(build_id, al->build_id, al->build_id_size);
	else
		build_ids__find(&images->listed, ref.path, build_id);

	u64 bias = core ? 0 : address - al->offset;

	/* There may be very many files that are gone, and nothing is to be read from them. */
	if (!kernel && is_gone(images, &ref))
		return profile__image(images->profile, ref.path, ref.build_id, ref.kind, bias);
	return add(images, ref, bias);
}

static int add_mapped(struct images *images, const struct sample_context *context,
		      const struct map *map)
{
	char build_id[BUILD_ID_TEXT_SIZE];
	struct image_ref ref = {
		.path = map->path,
		.build_id = *map->build_id ? map->build_id : build_id,
		.kind = IMAGE_USER,
		.pid = context->sample->pid,
	};
	struct elf_file file = {};

	build_ids__find(&images->listed, ref.path, build_id);

	int error = image_file__open(&file, images->paths, &ref);

	/* That keeps apart the files that two containers have under one path. */
	if (!error && !*ref.build_id && ref.path[0] == '/')
		memcpy(build_id, file.build_id, sizeof(build_id));

	bool is_go = elf__language(file.elf) == LANGUAGE_GO;
	bool needs_perf = elf__has_unreadable_symbols(file.elf);

	elf_file__close(&file);
	if (error || needs_perf)
		return error == -ENOMEM ? error : 0;

	int image = add(images, ref, map->start - map->offset);

	if (image > 0)
		images->code.at[image]->is_go = is_go;
	if (image > 0 && map->inode) {
		struct code *code = images->code.at[image];

		code->ambiguous |= code->inode && code->inode != map->inode;
		code->inode = map->inode;
	}
	return image;
}

int images__expect(struct images *images, const struct record *record)
{
	char build_id[BUILD_ID_TEXT_SIZE];

	if (!record__is_mmap(record) || record__cpumode(record) != PERF_RECORD_MISC_USER ||
	    header__lists_idle_files(images->header))
		return 0;

	struct image_ref ref = {
		.path = record__mapped_path(record),
		.build_id = build_id,
		.kind = IMAGE_USER,
		.pid = (s32)RECORD_U32(record, mmap, pid),
	};

	build_ids__find(&images->listed, ref.path, build_id);
	return *build_id ? symbolizer__expect(images->symbolizer, &ref) : 0;
}

static int use(struct images *images, image_id image, const struct sample_context *context)
{
	struct code *code = code_of(images, image);

	if (code && code->ref.kind != IMAGE_JIT)
		code->last_use = context->sample->time;
	return (int)image;
}

u64 images__last_use(const struct images *images, image_id image)
{
	const struct code *code = code_of(images, image);

	return code ? code->last_use : 0;
}

bool images__is_ambiguous(const struct images *images, image_id image)
{
	const struct code *code = code_of(images, image);

	return code && code->ambiguous;
}

int images__find_mapped(struct images *images, const struct sample_context *context,
			const struct map *map)
{
	if (!*map->path)
		return 0;

	int path = string_pool__add(&images->strings, map->path);
	int build_id = string_pool__add(&images->strings, map->build_id);
	struct mapped_file key = { .inode = map->inode, .path = path, .build_id = build_id };
	int index = path < 0 || build_id < 0 ? -ENOMEM :
					       table__intern(&images->files, &key,
							     offsetof(struct mapped_file, tried));

	if (index < 0)
		return index;

	struct mapped_file *file = &images->files.at[index];

	if (!file->tried) {
		int image = perf_names__is_jit(map->path) ? 0 : add_mapped(images, context, map);

		if (image < 0)
			return image;
		file->tried = true;
		file->image = image;
	}
	return use(images, file->image, context);
}

int images__find(struct images *images, const struct sample_context *context, u64 address,
		 const struct resolved_address *al, bool kernel)
{
	struct perf_name key = { .address = (uintptr_t)al->dso };

	if (al->build_id_size >= sizeof(key.build_id))
		memcpy(&key.build_id, al->build_id, sizeof(key.build_id));

	int index = table__intern(&images->names, &key, offsetof(struct perf_name, copy));

	if (index < 0)
		return index;

	struct perf_name *name = &images->names.at[index];

	if (!name->copy || strcmp(name->copy, al->dso) != 0) {
		int image = add_perfs(images, context, address, al, kernel);
		int copy = image < 0 ? image : string_pool__add(&images->strings, al->dso);

		if (copy < 0)
			return copy;
		name->copy = string_pool__text(&images->strings, copy);
		name->image = image;
	}
	return use(images, name->image, context);
}

bool images__was_rewritten(const struct images *images, image_id image)
{
	const struct code *code = code_of(images, image);

	return code && (code->rewritten || elf_file__was_rewritten(&code->file) ||
			elf_file__was_rewritten(&code->debug));
}

int images__was_refused(const struct images *images, image_id image, u64 offset)
{
	struct code *code = code_of(images, image);
	int row = code && code->refused.nr ? table__find(&code->refused, &offset, sizeof(offset)) :
					     -ENOENT;

	return row == -ENOMEM ? row : row >= 0;
}

static int open_debug(void *context, Elf **elf)
{
	struct code *code = context;
	int error = image_file__open_debug(&code->debug, code->paths, &code->ref, &code->file);

	*elf = code->debug.elf;
	return error;
}

const struct unwind_rule *images__unwind_rule(struct images *images, image_id image, u64 offset,
					      const struct unwind_arch *arch)
{
	struct code *code = code_of(images, image);

	if (code && !code->tried) {
		int error = image_file__open(&code->file, code->paths, &code->ref);

		if (!error)
			code->rules = unwind_table__new(arch, code->file.elf, open_debug, code);
		if (error == -ENOMEM || (!error && !code->rules))
			return NULL;
		code->tried = true;
	}
	/* A file is read in seconds, and a system call for each site would slow that. */
	if (code && images->is_live)
		code->rewritten = images__was_rewritten(images, image);

	const struct unwind_rule *rule =
		unwind_table__rule(code && !code->rewritten ? code->rules : NULL, offset);

	if (code && rule && unwind_rule__is_refused(rule) &&
	    table__intern(&code->refused, &offset, sizeof(offset)) < 0)
		return NULL;
	return rule;
}

bool images__is_go(const struct images *images, image_id image)
{
	const struct code *code = code_of(images, image);

	return code && code->is_go;
}

u64 images__skipped_caller(const struct images *images, image_id image, u64 leaf, u64 next)
{
	const struct code *code = code_of(images, image);

	return unwind_table__skipped_caller(code && !code->rewritten ? code->rules : NULL, leaf,
					    next);
}

static void code__free(struct code *code)
{
	if (!code)
		return;
	if (code->rules)
		unwind_table__free(code->rules);
	table__exit(&code->refused);
	elf_file__close(&code->debug);
	elf_file__close(&code->file);
	free(code);
}

/* A file that has been replaced on disk could not be found again, so its entry is kept. */
static int renumber_files(struct images *images, const struct copier *copier)
{
	struct string_pool old CLEANUP(string_pool__exit) = images->strings;
	u32 nr = 0;

	images->strings = (struct string_pool){};
	table__exit(&images->names);
	table__unhash(&images->files);
	array__for_each(file, &images->files) {
		if (!copier->images.at[file->image])
			continue;

		int path = string_pool__add(&images->strings, string_pool__text(&old, file->path));
		int id =
			string_pool__add(&images->strings, string_pool__text(&old, file->build_id));

		if (path < 0 || id < 0)
			return -ENOMEM;
		images->files.at[nr++] = (struct mapped_file){ file->inode, path, id, true,
							       copier->images.at[file->image] };
	}
	images->files.nr = nr;
	return 0;
}

int images__renumber(struct images *images, const struct copier *copier)
{
	const struct profile *profile = images->profile;
	typeof(images->code) kept = {};

	if (array__resize(&kept, profile->images.nr))
		return -ENOMEM;
	for (image_id old = 0; old < images->code.nr; old++) {
		struct code *code = images->code.at[old];
		image_id id = copier->images.at[old];

		if (!code || !id) {
			code__free(code);
			continue;
		}
		code->ref.path = profile__text(profile, profile->images.at[id].path);
		code->ref.build_id = profile__text(profile, profile->images.at[id].build_id);
		kept.at[id] = code;
	}
	array__exit(&images->code);
	images->code = kept;
	return renumber_files(images, copier);
}

void images__exit(struct images *images)
{
	array__for_each(code, &images->code)
		code__free(*code);
	array__exit(&images->code);
	build_ids__exit(&images->listed);
	string_pool__exit(&images->strings);
	table__exit(&images->names);
	table__exit(&images->files);
	modules__exit(&images->modules);
}
