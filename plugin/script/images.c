// SPDX-License-Identifier: GPL-2.0-only
#include "images.h"

#include "input/perf_names.h"

/* An image's files, opened when a stack is first unwound through it. */
struct code {
	const struct search_paths *paths;
	struct image_ref ref;
	struct elf_file file, debug;
	struct unwind_table *rules;
	TABLE(u64) refused; /* the offsets whose CFI was */
	u64 inode;
	bool ambiguous;
	bool tried;
	bool rewritten; /* so ->rules is asked no more */
};

/* With a vmlinux, perf names the kernel after that file, and its sections after the kernel. */
bool images__is_core_kernel(const struct images *images, const char *name)
{
	const char *vmlinux = images->paths->vmlinux;

	return !strncmp(name, "[kernel", 7) || (vmlinux && !strcmp(name, vmlinux));
}

/* @ref's strings are copied. */
static int add(struct images *images, struct image_ref ref, u64 bias)
{
	struct profile *profile = images->profile;
	u32 nr_known = profile->images.nr;
	int id = profile__image(profile, ref.path, ref.build_id, ref.kind, bias);

	if (id < (int)nr_known)
		return id;

	struct code *code = arena__alloc(&images->arena, sizeof(*code));

	if (!code || array__resize(&images->code, id + 1))
		return -ENOMEM;
	ref.path = profile__text(profile, profile->images.at[id].path);
	ref.build_id = profile__text(profile, profile->images.at[id].build_id);
	*code = (struct code){ .paths = images->paths, .ref = ref };
	images->code.at[id] = code;
	return symbolizer__add_image(images->symbolizer, id, &ref) ?: id;
}

static int add_perfs(struct images *images, const struct origin *origin, u64 address,
		     const struct perf_dlfilter_al *al, bool kernel)
{
	bool core = kernel && images__is_core_kernel(images, al->dso);
	char build_id[BUILD_ID_TEXT_SIZE];
	struct image_ref ref = {
		.path = core ? KERNEL_IMAGE : al->dso,
		.build_id = build_id,
		.kind = kernel			    ? IMAGE_KERNEL :
			perf_names__is_jit(al->dso) ? IMAGE_JIT :
						      IMAGE_USER,
		.pid = origin->sample->pid,
		.kernel_text = core ? images->recording->kernel_text : 0,
	};

	/*
	 * perf has the recorded build id or else that of the file on disk, which then is
	 * the file to use. But this machine's kernel and vDSO are no other's.
	 */
	if (!core && strncmp(ref.path, "[vdso", 5) != 0)
		build_id__format(build_id, al->buildid, al->buildid_size);
	else if (listed_ids__find(&images->listed, images->recording, ref.path, build_id))
		return -ENOMEM;
	return add(images, ref, core ? 0 : address - al->addr);
}

static int add_mapped(struct images *images, const struct origin *origin,
		      const struct mapping *mapping)
{
	char build_id[BUILD_ID_TEXT_SIZE];
	struct image_ref ref = {
		.path = mapping->path,
		.build_id = *mapping->build_id ? mapping->build_id : build_id,
		.kind = IMAGE_USER,
		.pid = origin->sample->pid,
	};
	struct elf_file file = {};
	int error = listed_ids__find(&images->listed, images->recording, ref.path, build_id) ?:
			    image_file__open(&file, images->paths, &ref);

	/* That keeps apart the files that two containers have under one path. */
	if (!error && !*ref.build_id && ref.path[0] == '/')
		memcpy(build_id, file.build_id, sizeof(build_id));
	elf_file__close(&file);
	if (error)
		return error == -ENOMEM ? error : 0;

	int image = add(images, ref, mapping->start - mapping->offset);

	if (image > 0 && mapping->inode) {
		struct code *code = images->code.at[image];

		code->ambiguous |= code->inode && code->inode != mapping->inode;
		code->inode = mapping->inode;
	}
	return image;
}

int images__expect(struct images *images, const change_list *changes)
{
	if (header__lists_idle_files(images->recording))
		return 0;
	array__for_each(change, changes) {
		char build_id[BUILD_ID_TEXT_SIZE];
		struct image_ref ref = { .build_id = build_id,
					 .kind = IMAGE_USER,
					 .pid = change->pid };

		if (change->kind != CHANGE_MAP || !change->mapping.path)
			continue;
		ref.path = change->mapping.path;
		if (listed_ids__find(&images->listed, images->recording, ref.path, build_id) ||
		    (*build_id && symbolizer__expect(images->symbolizer, &ref)))
			return -ENOMEM;
	}
	return 0;
}

static struct code *code_of(const struct images *images, image_id image)
{
	return image < images->code.nr ? images->code.at[image] : NULL;
}

bool images__is_ambiguous(const struct images *images, image_id image)
{
	const struct code *code = code_of(images, image);

	return code && code->ambiguous;
}

int images__find_mapped(struct images *images, const struct origin *origin,
			const struct mapping *mapping)
{
	/* In pipe format, build ids may have records of their own, which only perf reads. */
	if (!mapping->path || images->recording->pipe_format)
		return 0;

	struct mapped_file key = { .inode = mapping->inode,
				   .path = mapping->path,
				   .build_id = mapping->build_id };
	int index = table__intern(&images->files, &key, offsetof(struct mapped_file, tried));

	if (index < 0)
		return index;

	struct mapped_file *file = &images->files.at[index];

	if (!file->tried) {
		int image =
			perf_names__is_jit(mapping->path) ? 0 : add_mapped(images, origin, mapping);

		if (image < 0)
			return image;
		file->tried = true;
		file->image = image;
	}
	return (int)file->image;
}

int images__find(struct images *images, const struct origin *origin, u64 address,
		 const struct perf_dlfilter_al *al, bool kernel)
{
	struct perf_name key = { .address = (uintptr_t)al->dso };

	if (al->buildid_size >= sizeof(key.build_id))
		memcpy(&key.build_id, al->buildid, sizeof(key.build_id));

	int index = table__intern(&images->names, &key, offsetof(struct perf_name, copy));

	if (index < 0)
		return index;

	struct perf_name *name = &images->names.at[index];

	if (!name->copy || strcmp(name->copy, al->dso) != 0) {
		int image = add_perfs(images, origin, address, al, kernel);

		name->copy =
			image < 0 ? NULL : arena__string(&images->arena, al->dso, strlen(al->dso));
		if (!name->copy)
			return -ENOMEM;
		name->image = image;
	}
	return (int)name->image;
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
	if (code && recording__is_live(images->recording))
		code->rewritten = images__was_rewritten(images, image);

	const struct unwind_rule *rule =
		unwind_table__rule(code && !code->rewritten ? code->rules : NULL, offset);

	if (code && rule && unwind_rule__is_refused(rule) &&
	    table__intern(&code->refused, &offset, sizeof(offset)) < 0)
		return NULL;
	return rule;
}

void images__exit(struct images *images)
{
	for (u32 i = 0; i < images->code.nr; i++) {
		struct code *code = images->code.at[i];

		if (!code)
			continue;
		if (code->rules)
			unwind_table__free(code->rules);
		table__exit(&code->refused);
		elf_file__close(&code->debug);
		elf_file__close(&code->file);
	}
	array__exit(&images->code);
	listed_ids__exit(&images->listed);
	table__exit(&images->names);
	table__exit(&images->files);
	arena__exit(&images->arena);
}
