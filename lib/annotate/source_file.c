// SPDX-License-Identifier: GPL-2.0-only
#include "annotate/source_file.h"

#include <dwarf.h>
#include <unistd.h>

#include "annotate/owner.h"
#include "symbols/search.h"

#define MAX_SOURCE_SIZE (16 << 20)
#define MAX_SOURCES_SIZE (256 << 20) /* of one binary */
#define MD5_SIZE 16

/* libiberty has it, but distributions leave out its header. */
void *md5_buffer(const char *buffer, size_t size, void *result);

static bool are_equal(const struct elf_file *a, const struct elf_file *b)
{
	size_t a_size = 0, b_size = 0;
	const char *x = elf_rawfile(a->elf, &a_size), *y = elf_rawfile(b->elf, &b_size);

	return x && y && a_size == b_size && !memcmp(x, y, a_size);
}

/* Of perf, or of debuginfod. Its owner and its date are those of the copying. */
static bool is_cached(const struct elf_file *file)
{
	const char *name = basename(file->path);

	return !strcmp(name, "debuginfo") || !strcmp(name, "executable") ||
	       (strstr(file->path, "/.build-id/") && !strchr(name, '.'));
}

/* The owner and date of @file or, for a copy, of its original. Returns 0 or -ENOMEM. */
static int find_origin(const struct binary *binary, const struct elf_file *file,
		       struct stat *status)
{
	struct elf_file original CLEANUP(elf_file__close) = {};

	*status = file->status;
	if (!file->path || !is_cached(file))
		return 0;

	int err = elf_file__open(&original, binary->ref.path);

	if (!err && are_equal(file, &original))
		*status = original.status;
	else
		status->st_uid = status->st_uid ?: OWNER_UNKNOWN;
	return err == -ENOMEM ? err : 0;
}

int source_reader__init(struct source_reader *reader, struct binary *binary,
			const pattern_list *maps)
{
	struct stat code, debug;

	*reader = (struct source_reader){ .binary = binary,
					  .maps = maps,
					  .bytes_left = MAX_SOURCES_SIZE,
					  .path.fd = OUTBUF_MEMORY,
					  .text.fd = OUTBUF_MEMORY };
	if (find_origin(binary, &binary->image.code, &code) ||
	    find_origin(binary, &binary->image.debug, &debug))
		return -ENOMEM;
	reader->built = code.st_mtim;
	if (!geteuid()) {
		reader->owners[0] = code.st_uid;
		reader->owners[1] = debug.st_uid;
	}
	return 0;
}

void source_reader__exit(struct source_reader *reader)
{
	string_pool__exit(&reader->paths);
	array__exit(&reader->checksums);
	table__exit(&reader->units);
	line_table__exit(&reader->table);
	outbuf__exit(&reader->path);
	outbuf__exit(&reader->text);
}

/* Of the last of ->units. */
static int read_checksums(Dwarf *dwarf, void *context)
{
	struct source_reader *reader = context;
	struct line_table *table = &reader->table;
	Dwarf_Attribute attribute;
	Dwarf_Word offset;
	Dwarf_Die top;

	if (!dwarf_offdie(dwarf, reader->units.at[reader->units.nr - 1], &top) ||
	    dwarf_formudata(dwarf_attr(&top, DW_AT_stmt_list, &attribute), &offset))
		return 0;
	if (line_table__open(table, &reader->binary->image.info.lines, offset))
		return -ENOMEM;

	const char *directory = dwarf_formstring(dwarf_attr(&top, DW_AT_comp_dir, &attribute));

	for (u32 i = 0; i < table->files.nr && !reader->binary->quota.exhausted; i++) {
		if (!table->files.at[i].md5)
			continue;
		reader->path.length = 0;
		line_table__put_path(table, i, directory, &reader->path);
		work_quota__spend(&reader->binary->quota, reader->path.length);

		const char *path = outbuf__string(&reader->path);
		int id = path ? string_pool__add(&reader->paths, path) : -ENOMEM;

		if (id < 0 || array__resize(&reader->checksums, reader->paths.nr))
			return -ENOMEM;
		reader->checksums.at[id] = table->files.at[i].md5;
	}
	return 0;
}

int source_reader__add_checksums(struct source_reader *reader, u64 address)
{
	struct loaded_image *image = &reader->binary->image;
	u32 nr_known = reader->units.nr;
	Dwarf_Off unit;

	if (loaded_image__find_unit(image, address, &unit) ||
	    table__intern(&reader->units, &unit, sizeof(unit)) < 0)
		return -ENOMEM;
	if (!unit || reader->units.nr == nr_known)
		return 0;
	return debug_info__read(&image->info, read_checksums, reader) == -ENOMEM ? -ENOMEM : 0;
}

/* Takes over @fd. Returns the remark on a file that is not fit to be shown, or NULL. */
static const char *read_text(struct source_reader *reader, int fd, struct stat *status)
{
	struct outbuf *text = &reader->text;
	size_t size = fstat(fd, status) ? 0 : status->st_size;
	const char *remark = size > MAX_SOURCE_SIZE    ? "is larger than 16 MiB" :
			     size > reader->bytes_left ? "is past the limit for one binary" :
							 NULL;
	char *room = remark ? NULL : outbuf__reserve(text, size);
	ssize_t got = room ? TEMP_FAILURE_RETRY(read(fd, room, size)) : 0;

	close(fd);
	if (!room)
		return remark;
	reader->bytes_left -= size;
	if (got != (ssize_t)size)
		return "could not be read";
	if (memchr(room, 0, size))
		return "is not text";
	text->length = size;
	return NULL;
}

/* How ->text differs from what was compiled, or NULL. A checksum says more than a date. */
static const char *find_change(const struct source_reader *reader, const u8 *checksum,
			       const struct timespec *changed)
{
	const struct timespec *built = &reader->built;
	u32 actual[MD5_SIZE / sizeof(u32)];

	if (checksum) {
		md5_buffer(reader->text.data, reader->text.length, actual);
		return memcmp(actual, checksum, MD5_SIZE) != 0 ?
			       "has changed: it fails the checksum in the debug info" :
			       NULL;
	}
	if (changed && (changed->tv_sec != built->tv_sec ? changed->tv_sec > built->tv_sec :
							   changed->tv_nsec > built->tv_nsec))
		return "is newer than the binary, so its lines may have moved";
	return NULL;
}

/* Whether ->text was read, with no remark on it. */
static bool is_sound(const struct source_reader *reader)
{
	return reader->text.length && !reader->remark;
}

/* Takes over @fd, if it is one. */
static void consider(struct source_reader *reader, int fd, const u8 *checksum, bool has_date)
{
	struct stat status;

	if (fd < 0)
		return;
	reader->text.length = 0;
	reader->remark = read_text(reader, fd, &status);
	if (reader->text.length)
		reader->remark = find_change(reader, checksum, has_date ? &status.st_mtim : NULL);
}

/* Only if no file has been read yet. */
static void try_path(struct source_reader *reader, const char *root, const char *rest,
		     const u8 *checksum)
{
	struct outbuf *path = &reader->path;

	path->length = 0;
	outbuf__printf(path, "%s%s%s", root, *root && *rest && *rest != '/' ? "/" : "", rest);
	if (!reader->text.length && outbuf__string(path))
		consider(reader, owner__open(reader->owners, path->data), checksum, true);
}

/* What follows OLD of @map in @path, if that starts with those whole components; else NULL. */
static const char *after_prefix(const char *map, const char *path)
{
	size_t length = strcspn(map, "=");

	if (strncmp(map, path, length) != 0)
		return NULL;
	return !length || map[length - 1] == '/' || strchr("/", path[length]) ? path + length :
										NULL;
}

static void try_debuginfod(struct source_reader *reader, const char *path, const u8 *checksum)
{
	char *copy = path[0] == '/' ?
			     debuginfod__find("source", reader->binary->ref.build_id, path) :
			     NULL;

	if (copy)
		consider(reader, open_plain_file(copy), checksum, false);
	free(copy);
}

int source_reader__read(struct source_reader *reader, const char *path)
{
	const char *symfs = reader->binary->paths->symfs;
	int id = string_pool__add(&reader->paths, path);

	if (id < 0 || array__resize(&reader->checksums, reader->paths.nr))
		return -ENOMEM;

	const u8 *checksum = reader->checksums.at[id];

	reader->text.length = 0;
	reader->remark = reader->owners[0] || reader->owners[1] ?
				 "was not found, or the binary's owner may not read it" :
				 "was not found";
	array__for_each(map, reader->maps) {
		const char *rest = after_prefix(*map, path);

		if (rest)
			try_path(reader, strchr(*map, '=') + 1, rest, checksum);
	}
	if (symfs && *symfs)
		try_path(reader, symfs, path, checksum);
	try_path(reader, "", path, checksum);
	if (!is_sound(reader))
		try_debuginfod(reader, path, checksum);
	return reader->path.error ?: reader->text.error;
}
