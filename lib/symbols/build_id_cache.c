// SPDX-License-Identifier: GPL-2.0-only
/* DIR/PATH/ID/ holds the file, and DIR/.build-id/ID[:2]/ID[2:] links to that folder. */
#include "symbols/build_id_cache.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/outbuf.h"

#define BLOCK 65536

static void make_parents(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
}

static void put_file(struct outbuf *out, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = fd < 0 ? -1 : 1;

	for (char *room; size > 0 && (room = outbuf__reserve(out, BLOCK));) {
		size = read(fd, room, BLOCK);
		out->length += size > 0 ? size : 0;
	}
	if (size < 0)
		out->error = -errno;
	if (fd >= 0)
		close(fd);
}

/* Writes @file, or with no ->elf the kernel's symbols, whole or not at all. */
static int copy(const struct elf_file *file, const char *path)
{
	char temporary[PATH_MAX + 8];
	size_t size = 0;
	const char *bytes = file->elf && !file->path ? elf_rawfile(file->elf, &size) : NULL;

	snprintf(temporary, sizeof(temporary), "%sXXXXXX", path);

	struct outbuf out CLEANUP(outbuf__exit) = { .fd = mkostemp(temporary, O_CLOEXEC) };

	if (out.fd < 0)
		return -errno;
	if (bytes)
		outbuf__write(&out, bytes, size);
	else
		put_file(&out, file->path ?: "/proc/kallsyms");

	int err = outbuf__flush(&out);

	if ((close(out.fd) || (!err && rename(temporary, path))) && !err)
		err = -errno;
	if (err)
		unlink(temporary);
	return err;
}

int build_id_cache__add(const struct search_paths *paths, const struct image_ref *ref)
{
	const char *cache = paths->buildid_dir, *id = ref->build_id;
	bool is_kernel = !strcmp(ref->path, "[kernel.kallsyms]");
	const char *name = is_kernel ? "kallsyms" : strcmp(ref->path, "[vdso]") ? "elf" : "vdso";
	char entry[PATH_MAX], path[PATH_MAX], target[PATH_MAX];
	struct elf_file file CLEANUP(elf_file__close) = {};

	if (!cache || !strcmp(cache, "/dev/null") || strlen(id) <= 2 || strstr(ref->path, "/../"))
		return 0;
	if (snprintf(entry, sizeof(entry), "%s/.build-id/%.2s/%s", cache, id, id + 2) >= PATH_MAX ||
	    snprintf(target, sizeof(target), "../../%s/%s", ref->path + (*ref->path == '/'), id) >=
		    PATH_MAX ||
	    snprintf(path, sizeof(path), "%s/%s/%s", cache, target + strlen("../../"), name) >=
		    PATH_MAX)
		return -ENAMETOOLONG;
	if (access(path, F_OK)) {
		int err = is_kernel ? 0 : image_file__open(&file, paths, ref);

		if (err)
			return err == -ENOMEM ? err : 0;
		make_parents(path);
		if ((!file.path ||
		     linkat(AT_FDCWD, file.path, AT_FDCWD, path, AT_SYMLINK_FOLLOW)) &&
		    (err = copy(&file, path)))
			return err;
	}
	make_parents(entry);
	return symlink(target, entry) && errno != EEXIST ? -errno : 0;
}
