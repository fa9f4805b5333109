// SPDX-License-Identifier: GPL-2.0-only
/* The places of an image's code, of its debug file, and of the DWARF that it shares. */
#include <elfutils/libdwelf.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <zlib.h>

#include "elf/sections.h"
#include "symbols/search.h"

static void try_own_vdso(struct search *search)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR); /* NOLINT */

	if (!header || search__is_over(search))
		return;

	size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	void *copy = malloc(size);

	search__consider(search,
			 copy ? elf_file__adopt(search->file, memcpy(copy, header, size), size) :
				-ENOMEM);
}

/* A process that still maps the file leads to it, also in a container or once it is deleted. */
static void try_process(struct search *search, const struct image_ref *ref)
{
	int length = path__undeleted_length(ref->path);
	char name[32], *line = NULL;
	size_t room = 0;

	if (!*search->process_root || search__is_over(search))
		return;
	snprintf(name, sizeof(name), "/proc/%d/maps", ref->pid);

	FILE *maps = fopen(name, "re");

	if (!maps)
		return;
	while (getline(&line, &room, maps) > 0) {
		const char *path = strchr(line, '/');
		unsigned long long start, end;
		char *rest;

		line[strcspn(line, "\n")] = 0;
		if (!path || path__undeleted_length(path) != length ||
		    strncmp(path, ref->path, length) != 0)
			continue;
		if (!path[length])
			search__try(search, "%s%s", search->process_root, path);
		start = strtoull(line, &rest, 16);
		end = strtoull(rest + 1, NULL, 16);
		search__try(search, "/proc/%d/map_files/%llx-%llx", ref->pid, start, end);
		if (*search->build_id)
			search__try(search, "/proc/%d/exe", ref->pid);
		break;
	}
	free(line);
	fclose(maps);
}

static void try_path(struct search *search, const struct image_ref *ref)
{
	/* What stands at the path of a deleted file is another file, unless its id says not. */
	if (*search->build_id)
		search__try_roots(search, "%.*s", path__undeleted_length(ref->path), ref->path);
	else
		search__try_roots(search, "%s", ref->path);
}

/* "perf buildid-cache -u" puts a debug file in the place of the code. */
static int suits_as_code(const struct search *search UNUSED, Elf *elf)
{
	return elf__lacks_code(elf) ? -ENOENT : 0;
}

int image_file__open(struct elf_file *file, const struct search_paths *paths,
		     const struct image_ref *ref)
{
	bool has_id = *ref->build_id;
	struct search search;

	search__init(&search, file, paths, ref->build_id, ref->pid);
	if (ref->kind == IMAGE_KERNEL) {
		search__try_kernel(&search, ref);
		return search.result;
	}
	if (!strncmp(ref->path, "[vdso", 5)) {
		search__try_cache(&search, "vdso");
		if (has_id || (paths->same_machine && !strcmp(ref->path, "[vdso]")))
			try_own_vdso(&search);
		/* Another kernel's vDSO is not one that has changed. */
		return search.result == -ESTALE ? -ENOENT : search.result;
	}
	search.suits = suits_as_code;
	search__try_cache(&search, "elf");
	/* With no id to tell a container's file from the host's, the process knows best. */
	if (!has_id && ref->kind == IMAGE_USER)
		try_process(&search, ref);
	try_path(&search, ref);
	if (has_id && ref->kind == IMAGE_USER) {
		try_process(&search, ref);
		search__try_debug_dirs(&search);
		search__try_debuginfod(&search, "executable");
	}
	return search.result;
}

struct debug_wanted {
	bool symtab; /* a file with symbols alone is of use too */
	GElf_Word crc; /* what identifies the file when no build id does */
};

static int suits_as_debug_file(const struct search *search, Elf *elf)
{
	const struct debug_wanted *wanted = search->context;
	size_t size = 0;

	if (!elf__has_dwarf(elf) && !(wanted->symtab && elf__has_symtab(elf)))
		return -ENOENT;
	if (*search->build_id)
		return 0;

	const char *bytes = elf_rawfile(elf, &size);

	return bytes && crc32_z(0, (const u8 *)bytes, size) == wanted->crc ? 0 : -ENOENT;
}

static void try_debug_places(struct search *search, const struct image_ref *ref, const char *link)
{
	const char *path = ref->path;
	int length = path__undeleted_length(path);
	const char *slash = memrchr(path, '/', length);
	int dir = slash ? (int)(slash - path) : 0;

	search__try_debug_dirs(search);
	if (link)
		search__try_debug_dirs_for(search, link);
	search__try_cache(search, "debug");
	search__try_build_id(search);
	if (!slash)
		return;
	if (link) {
		search__try_roots(search, "%.*s/%s", dir, path, link);
		search__try_roots(search, "%.*s/.debug/%s", dir, path, link);
		search__try_roots(search, DEBUG_DIR "%.*s/%s", dir, path, link);
	}
	search__try_roots(search, DEBUG_DIR "%.*s.debug", length, path);
	search__try_roots(search, DEBUG_DIR "%.*s", length, path);
	if (!strncmp(path, "/usr/", 5))
		search__try_roots(search, DEBUG_DIR "%.*s", length - 4, path + 4);
	search__try_roots(search, "%.*s/.debug%.*s", dir, path, length - dir, slash);
	/* The cache may hold a stripped copy of a file that is whole here, or the reverse. */
	search__try_roots(search, "%.*s", length, path);
	search__try_cache(search, "elf");
}

static int suits_with_dwarf(const struct search *search UNUSED, Elf *elf)
{
	return elf__has_dwarf(elf) ? 0 : -ENOENT;
}

int image_file__open_debug(struct elf_file *file, const struct search_paths *paths,
			   const struct image_ref *ref, const struct elf_file *code)
{
	Elf *elf = code->elf;
	struct debug_wanted wanted = {};
	const char *link = dwelf_elf_gnu_debuglink(elf, &wanted.crc);
	struct search search;

	search__init(&search, file, paths, *code->build_id ? code->build_id : ref->build_id,
		     ref->pid);
	if (!*search.build_id && !link && ref->kind != IMAGE_KERNEL)
		return -ENOENT;
	if (ref->kind == IMAGE_KERNEL) {
		search.suits = suits_with_dwarf;
		search__try_kernel(&search, ref);
		return search.result;
	}
	search.suits = suits_as_debug_file;
	search.context = &wanted;
	try_debug_places(&search, ref, link);
	if (ref->kind == IMAGE_USER)
		search__try_debuginfod(&search, "debuginfo");
	if (!search__is_over(&search) && !elf__has_symtab(elf)) {
		wanted.symtab = true;
		try_debug_places(&search, ref, link);
	}
	return search.result;
}

static void try_beside(struct search *search, const char *path, const char *name)
{
	char real[PATH_MAX];

	/* The name is relative to the file itself, not to a link in .build-id. */
	if (path && realpath(path, real))
		search__try(search, "%.*s%s", (int)(basename(real) - real), real, name);
}

int image_file__open_alt(struct elf_file *file, const struct search_paths *paths,
			 const struct image_ref *ref, const struct elf_file *debug,
			 const Elf_Data *link)
{
	const char *name = link->d_buf, *end = name ? memchr(name, 0, link->d_size) : NULL;
	char id[BUILD_ID_TEXT_SIZE] = "";
	struct search search;

	if (end)
		build_id__format(id, end + 1, link->d_size - (end + 1 - name));
	search__init(&search, file, paths, id, ref->pid);
	if (!end || !*id)
		return -ENOENT;
	search__try_debug_dirs(&search);
	search__try_build_id(&search);
	if (name[0] == '/') {
		search__try_roots(&search, "%s", name);
	} else {
		try_beside(&search, debug->path, name);
		search__try_roots(&search, "%.*s%s", (int)(basename(ref->path) - ref->path),
				  ref->path, name);
	}
	search__try_debuginfod(&search, "debuginfo");
	return search.result;
}
