// SPDX-License-Identifier: GPL-2.0-only
#include "symbols/search.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* perf stores an id in 20 bytes: a longer one is cut, and old versions pad a shorter one. */
#define PERF_BUILD_ID_DIGITS 40

void search__init(struct search *search, struct elf_file *file, const struct search_paths *paths,
		  const char *build_id, s32 pid)
{
	bool has_symfs = paths->symfs && *paths->symfs;
	const char **root = search->roots;

	*file = (struct elf_file){};
	*search = (struct search){ .file = file, .paths = paths, .result = -ENOENT };
	snprintf(search->build_id, sizeof(search->build_id), "%s", build_id);
	if (has_symfs)
		*root++ = paths->symfs;
	/* With --symfs, only a build id can show that our file is another machine's too. */
	if (has_symfs && !*build_id && !paths->same_machine)
		return;
	*root++ = "";
	if (paths->same_machine && pid > 0) {
		snprintf(search->process_root, sizeof(search->process_root), "/proc/%d/root", pid);
		*root = search->process_root;
	}
}

static bool is_same_id(const char *id, const char *wanted)
{
	char actual[BUILD_ID_TEXT_SIZE];

	snprintf(actual, sizeof(actual), "%s", id);
	if (!*actual || strlen(wanted) != PERF_BUILD_ID_DIGITS)
		return !strcasecmp(actual, wanted);
	for (size_t i = strlen(actual); i < PERF_BUILD_ID_DIGITS; i++)
		actual[i] = '0';
	return !strncasecmp(actual, wanted, PERF_BUILD_ID_DIGITS);
}

void search__consider(struct search *search, int err)
{
	if (err) {
		if (err == -ENOMEM)
			search->result = err;
		return;
	}
	if (*search->build_id && !is_same_id(search->file->build_id, search->build_id))
		err = search->result == -EFBIG ? -EFBIG : -ESTALE;
	else if (search->suits)
		err = search->suits(search, search->file->elf);
	if (err == -ENOENT)
		err = search->file->inflates_too_far ? -EFBIG : search->result;
	search->result = err;
	if (err)
		elf_file__close(search->file);
}

static bool PRINTF(2, 0) format_path(char path[PATH_MAX], const char *format, va_list arguments)
{
	int length = vsnprintf(path, PATH_MAX, format, arguments);

	return length > 0 && length < PATH_MAX;
}

void search__try(struct search *search, const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	if (!search__is_over(search) && format_path(path, format, arguments))
		search__consider(search, elf_file__open(search->file, path));
	va_end(arguments);
}

void search__try_roots(struct search *search, const char *format, ...)
{
	char path[PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	if (format_path(path, format, arguments) && path[0] == '/') {
		for (const char **root = search->roots; *root; root++) {
			bool flat = *root == search->paths->symfs && search->paths->flat_symfs;

			search__try(search, "%s%s", *root, flat ? strrchr(path, '/') : path);
		}
	}
	va_end(arguments);
}

/* Whether the id may become part of a path or a URL. */
static bool is_hex_id(const char *id)
{
	size_t digits = strspn(id, "0123456789abcdef");

	return digits > 2 && !id[digits];
}

static bool can_look_up(const struct search *search)
{
	return !search__is_over(search) && is_hex_id(search->build_id);
}

static void try_cache_in(struct search *search, const char *dir, const char *subdir,
			 const char *name)
{
	const char *id = search->build_id;

	if (!dir || !can_look_up(search))
		return;
	search__try(search, "%s%s/.build-id/%.2s/%s/%s", dir, subdir, id, id + 2, name);
	/* Before Linux 4.8, the entry was the file itself. */
	search__try(search, "%s%s/.build-id/%.2s/%s", dir, subdir, id, id + 2);
}

void search__try_cache(struct search *search, const char *name)
{
	try_cache_in(search, search->paths->buildid_dir, "", name);
	try_cache_in(search, search->paths->symfs, "/.debug", name);
}

void search__try_debug_dirs(struct search *search)
{
	array__for_each(file, &search->paths->debug_dirs) {
		if (*search->build_id && is_same_id(file->build_id, search->build_id))
			search__try(search, "%s", file->path);
	}
}

void search__try_debug_dirs_for(struct search *search, const char *suffix)
{
	array__for_each(file, &search->paths->debug_dirs) {
		size_t length = search__is_over(search) ? 0 : strlen(file->path);

		if (length >= strlen(suffix) &&
		    !strcmp(file->path + length - strlen(suffix), suffix))
			search__try(search, "%s", file->path);
	}
}

void search__try_build_id(struct search *search)
{
	const char *id = search->build_id;

	if (can_look_up(search))
		search__try_roots(search, DEBUG_DIR "/.build-id/%.2s/%s.debug", id, id + 2);
}

char *debuginfod__find(const char *what, const char *build_id, const char *source)
{
	const char *urls = getenv("DEBUGINFOD_URLS");
	char name[32], *path = NULL;

	if (!urls || !*urls || !is_hex_id(build_id))
		return NULL;

	/* Not linked: it brings some thirty libraries, which every run would pay for. */
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE);

	if (!library)
		return NULL;
	snprintf(name, sizeof(name), "debuginfod_find_%s", what);

	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	int (*find)(void *, const char *, int, char **) = dlsym(library, name);
	int (*find_source)(void *, const char *, int, const char *, char **) = dlsym(library, name);
	void (*end)(void *) = dlsym(library, "debuginfod_end");
	void *client = begin && find && end ? begin() : NULL;
	int fd = -1;

	if (client) {
		fd = source ? find_source(client, build_id, 0, source, &path) :
			      find(client, build_id, 0, &path);
		end(client);
	}
	dlclose(library);
	if (fd < 0)
		return NULL;
	close(fd);
	return path;
}

void search__try_debuginfod(struct search *search, const char *what)
{
	char *path =
		search__is_over(search) ? NULL : debuginfod__find(what, search->build_id, NULL);

	if (path)
		search__try(search, "%s", path);
	free(path);
}

int path__undeleted_length(const char *path)
{
	static const char mark[] = " (deleted)";
	size_t length = strnlen(path, PATH_MAX), mark_length = strlen(mark);

	if (length > mark_length && !strcmp(path + length - mark_length, mark))
		length -= mark_length;
	return (int)length;
}
