// SPDX-License-Identifier: GPL-2.0-only
/* The places of vmlinux and of modules. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "symbols/search.h"

bool image_ref__is_core_kernel(const struct image_ref *ref)
{
	return ref->kind == IMAGE_KERNEL &&
	       (ref->kernel_text || !strncmp(ref->path, "[kernel.kallsyms]", 17));
}

void kernel__running_build_id(char text[BUILD_ID_TEXT_SIZE])
{
	int fd = open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC);
	char notes[4096];
	Elf32_Nhdr note;

	if (fd < 0)
		return;

	ssize_t size = read(fd, notes, sizeof(notes));

	close(fd);
	for (s64 at = 0; at + (s64)sizeof(note) <= size;) {
		memcpy(&note, notes + at, sizeof(note));

		s64 name = at + (s64)sizeof(note), value = name + ((note.n_namesz + 3LL) & ~3);

		at = value + ((note.n_descsz + 3LL) & ~3);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 &&
		    !memcmp(notes + name, "GNU", 4))
			build_id__format(text, notes + value, note.n_descsz);
	}
}

static void try_vmlinux(struct search *search)
{
	const struct search_paths *paths = search->paths;
	const char *release = paths->kernel_release;

	if (paths->vmlinux) {
		if (paths->symfs)
			search__try(search, "%s/%s", paths->symfs,
				    paths->flat_symfs ? basename(paths->vmlinux) : paths->vmlinux);
		search__try(search, "%s", paths->vmlinux);
	}
	if (!*search->build_id && paths->same_machine)
		kernel__running_build_id(search->build_id);
	search__try_cache(search, "elf");
	if (*search->build_id) {
		search__try(search, "vmlinux");
		search__try_roots(search, "/boot/vmlinux");
	}
	if (release && *release && !strchr(release, '/')) {
		search__try_roots(search, "/boot/vmlinux-%s", release);
		search__try_roots(search, DEBUG_DIR "/boot/vmlinux-%s", release);
		search__try_roots(search, "/lib/modules/%s/build/vmlinux", release);
		search__try_roots(search, DEBUG_DIR "/lib/modules/%s/vmlinux", release);
		search__try_roots(search, DEBUG_DIR "/boot/vmlinux-%s.debug", release);
	}
}

static void try_module(struct search *search, const char *path)
{
	const char *extension = strstr(basename(path), ".ko");

	if (!extension || strlen(path) >= PATH_MAX)
		return;

	/* Without the ".xz" or ".zst", which a debug package's file does not have. */
	int length = (int)(extension - path) + 3;

	search__try_roots(search, "%.*s", length, path);
	search__try_roots(search, DEBUG_DIR "%.*s", length, path);
	search__try_roots(search, DEBUG_DIR "%.*s.debug", length, path);
	if (!strncmp(path, "/usr/", 5))
		search__try_roots(search, DEBUG_DIR "%.*s", length - 4, path + 4);
	if (path[length])
		search__try_roots(search, "%s", path);
}

/* Whether @path is the file of the module that perf calls @name, such as "[nf_nat]". */
static bool is_file_of(const char *path, const char *name)
{
	const char *file = basename(path);

	for (name++; *name && *name == (*file == '-' ? '_' : *file); name++)
		file++;
	return *name == ']' && !strncmp(file, ".ko", 3);
}

/* perf records no path for a module in zstd. depmod has listed it. */
static void try_listed_module(struct search *search, const char *root, const char *name)
{
	const char *release = search->paths->kernel_release;
	char path[PATH_MAX], *line = NULL;
	size_t room = 0;

	if (!release || strchr(release, '/') || search__is_over(search))
		return;
	snprintf(path, sizeof(path), "%s/lib/modules/%s/modules.dep", root, release);

	int fd = open_plain_file(path);
	FILE *list = fd < 0 ? NULL : fdopen(fd, "r");

	if (!list) {
		if (fd >= 0)
			close(fd);
		return;
	}
	while (getline(&line, &room, list) > 0) {
		line[strcspn(line, ":")] = '\0';
		if (!is_file_of(line, name))
			continue;
		snprintf(path, sizeof(path), "/lib/modules/%s/%s", release, line);
		try_module(search, path);
	}
	free(line);
	fclose(list);
}

static void try_any_module(struct search *search, const char *path)
{
	search__try_cache(search, "elf");
	if (path[0] != '[')
		try_module(search, path);
	/* BPF programs and trampolines have such names too, but no build id. */
	for (const char **root = search->roots; path[0] == '[' && *search->build_id && *root;
	     root++)
		try_listed_module(search, *root, path);
}

void search__try_kernel(struct search *search, const struct image_ref *ref)
{
	if (image_ref__is_core_kernel(ref))
		try_vmlinux(search);
	else
		try_any_module(search, ref->path);
	search__try_debug_dirs(search);
	search__try_cache(search, "debug");
	search__try_build_id(search);
	search__try_debuginfod(search, "debuginfo");
}
