// SPDX-License-Identifier: GPL-2.0-only
#include "images.h"

#include <fnmatch.h>

#include "header.h"

/* An image's files, opened when a stack is first unwound through it. */
struct code {
	const struct search_paths *paths;
	struct image_ref ref;
	struct image_file file, debug;
	struct unwind_table *rules;
	bool tried;
};

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* With a vmlinux, perf names the kernel after that file, and its sections after the kernel. */
bool images__is_core_kernel(const struct images *images, const char *name)
{
	const char *vmlinux = images->paths->vmlinux;

	return !strncmp(name, "[kernel", 7) || (vmlinux && !strcmp(name, vmlinux));
}

/* perf names anonymous code after its map file, and "perf inject --jit" writes the others. */
static bool is_jit(const char *path)
{
	return !fnmatch("/tmp/perf-[0-9]*.map", path, FNM_PATHNAME) ||
	       !fnmatch("jitted-[0-9]*-[0-9]*.so", base_name(path), 0);
}

/*
 * Where the recording has no build id, perf offers that of the file now on disk.
 * That proves nothing, so it is taken only where it may have come from a record.
 */
static void recorded_build_id(const struct images *images, const char *path,
			      const struct perf_dlfilter_al *al, bool module,
			      char text[BUILD_ID_TEXT_SIZE])
{
	const struct recording *recording = images->recording;
	bool in_records = recording->build_ids_in_mmaps || recording->pipe_format ||
			  recording__is_live(recording);

	if (!header__build_id(recording, path, text))
		build_id__format(text, al->buildid, in_records || module ? al->buildid_size : 0);
}

static int add(struct images *images, const struct origin *origin, u64 address,
	       const struct perf_dlfilter_al *al, bool kernel)
{
	struct profile *profile = images->profile;
	bool core = kernel && images__is_core_kernel(images, al->dso);
	const char *path = core ? KERNEL_IMAGE : al->dso;
	enum image_kind kind = kernel ? IMAGE_KERNEL : is_jit(path) ? IMAGE_JIT : IMAGE_USER;
	char build_id[BUILD_ID_TEXT_SIZE];

	recorded_build_id(images, path, al, kernel && !core, build_id);

	u32 nr_known = profile->images.nr;
	int id = profile__image(profile, path, build_id, kind, core ? 0 : address - al->addr);

	if (id < (int)nr_known)
		return id;

	struct code *code = arena__alloc(&images->arena, sizeof(*code));

	if (!code || array__resize(&images->code, id + 1))
		return -ENOMEM;
	*code = (struct code){ .paths = images->paths };
	code->ref = (struct image_ref){
		.path = profile__text(profile, profile->images.at[id].path),
		.build_id = profile__text(profile, profile->images.at[id].build_id),
		.kind = kind,
		.pid = origin->sample->pid,
		.kernel_text = core ? images->recording->kernel_text : 0,
	};
	images->code.at[id] = code;
	return symbolizer__add_image(images->symbolizer, id, &code->ref) ?: id;
}

int images__find(struct images *images, const struct origin *origin, u64 address,
		 const struct perf_dlfilter_al *al, bool kernel)
{
	struct perf_name key = { .address = al->dso };
	int index = table__intern(&images->names, &key, sizeof(key.address));

	if (index < 0)
		return index;

	struct perf_name *name = &images->names.at[index];

	if (!name->copy || strcmp(name->copy, al->dso) != 0) {
		int image = add(images, origin, address, al, kernel);

		name->copy =
			image < 0 ? NULL : arena__string(&images->arena, al->dso, strlen(al->dso));
		if (!name->copy)
			return -ENOMEM;
		name->image = image;
	}
	return (int)name->image;
}

static Elf *open_debug(void *context)
{
	struct code *code = context;

	if (image_file__open_debug(&code->debug, code->paths, &code->ref, &code->file))
		return NULL;
	return code->debug.elf;
}

const struct unwind_rule *images__unwind_rule(struct images *images, image_id image, u64 offset,
					      const struct unwind_arch *arch)
{
	struct code *code = image < images->code.nr ? images->code.at[image] : NULL;

	if (code && !code->tried) {
		int error = image_file__open(&code->file, code->paths, &code->ref);

		if (!error)
			code->rules = unwind_table__new(arch, code->file.elf, open_debug, code);
		if (error == -ENOMEM || (!error && !code->rules))
			return NULL;
		code->tried = true;
	}
	return unwind_table__rule(code ? code->rules : NULL, offset);
}

void images__exit(struct images *images)
{
	for (u32 i = 0; i < images->code.nr; i++) {
		struct code *code = images->code.at[i];

		if (!code)
			continue;
		if (code->rules)
			unwind_table__free(code->rules);
		image_file__close(&code->debug);
		image_file__close(&code->file);
	}
	array__exit(&images->code);
	table__exit(&images->names);
	arena__exit(&images->arena);
}
