// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/outbuf.h"
#include "symbols/jit_map.h"
#include "test.h"

#define MS 1000000ULL

struct files {
	struct jit_map map;
	char list[32], dump[32];
};

static void files__init(struct files *files, bool live)
{
	snprintf(files->list, sizeof(files->list), "/tmp/perf-%d.map", getpid());
	snprintf(files->dump, sizeof(files->dump), "/tmp/jit-%d.dump", getpid());
	unlink(files->list);
	unlink(files->dump);
	jit_map__init(&files->map, getpid(), true, live, true, 0);
}

static void files__exit(struct files *files)
{
	jit_map__exit(&files->map);
	unlink(files->list);
	unlink(files->dump);
}

static void append(const char *path, const void *bytes, size_t size)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);

	CU_ASSERT_EQUAL(write(fd, bytes, size), (ssize_t)size);
	close(fd);
}

static void list(const struct files *files, const char *text)
{
	append(files->list, text, strlen(text));
}

static void begin_dump(struct files *files)
{
	u32 header[10] = { 0x4a695444, 1, sizeof(header) };

	append(files->dump, header, sizeof(header));
	jit_map__set_dump(&files->map, files->dump);
}

/* With more code than is read at a time. */
static void dump_load(const struct files *files, u64 time, u64 start, const char *name)
{
	static const char code[100000];
	u32 prefix[2] = { 0, 56 + strlen(name) + 1 + sizeof(code) };

	append(files->dump, prefix, sizeof(prefix));
	append(files->dump, (u64[]){ time, 0, start, start, 0x100, 0 }, 48);
	append(files->dump, name, strlen(name) + 1);
	append(files->dump, code, sizeof(code));
}

static const char *name_at(struct files *files, u64 address, u64 time)
{
	CU_ASSERT_EQUAL(jit_map__advance(&files->map, time), 0);
	return jit_map__find(&files->map, address, time).name ?: "none";
}

TEST(a_map_is_read_however_it_was_saved)
{
	struct files files CLEANUP(files__exit);

	files__init(&files, false);
	list(&files,
	     "\xef\xbb\xbf"
	     "1000 10 a b\r\n\n# note\n 0x2000\t0x10\tc \nzz 1 d\n3000 0 e\n3000 ffffffffffffffff f\n4000 10 g");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x100f, 1), "a b");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1010, 1), "none");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x2000, 1), "c");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x3000, 1), "none");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x4000, 1), "g");
}

TEST(a_line_that_is_being_written_waits)
{
	struct files files CLEANUP(files__exit);

	files__init(&files, true);
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 1), "none");
	list(&files, "1000 10 fir");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 20 * MS), "none");
	CU_ASSERT_FALSE(jit_map__find(&files.map, 0x1000, 20 * MS).settled);
	list(&files, "st\n");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 40 * MS), "first");
	CU_ASSERT(jit_map__find(&files.map, 0x1000, 40 * MS).settled);
}

TEST(a_jvm_writes_its_map_anew)
{
	struct files files CLEANUP(files__exit);

	files__init(&files, true);
	list(&files, "0x0000000000001000 0x0000000000000010 old\n");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 1), "old");

	struct jit_match before = jit_map__find(&files.map, 0x1000, 1);

	CU_ASSERT_EQUAL(truncate(files.list, 0), 0);
	list(&files, "0x0000000000001000 0x0000000000000010 a longer one\n");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 20 * MS), "a longer one");
	CU_ASSERT_FALSE(before.settled);
	CU_ASSERT_NOT_EQUAL(jit_map__find(&files.map, 0x1000, 20 * MS).id, before.id);
}

TEST(a_dump_tells_what_was_there_at_the_time)
{
	struct files files CLEANUP(files__exit);

	files__init(&files, false);
	begin_dump(&files);
	dump_load(&files, 10, 0x1000, "first");
	append(files.dump, (u32[]){ 1, 64 }, 8);
	append(files.dump, (u64[]){ 20, 0, 0, 0x1000, 0x5000, 0x100, 0 }, 56);
	dump_load(&files, 30, 0x1080, "second");
	append(files.dump, (u32[]){ 0, 3, 0, 0 }, 16); /* damage */
	dump_load(&files, 40, 0x1000, "not believed");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1090, 5), "none");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x5000, 19), "none");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x5000, 20), "first");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1090, 29), "first");

	u32 version = files.map.version;

	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1090, 30), "second");
	CU_ASSERT_NOT_EQUAL(files.map.version, version);
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 50), "first");
}

TEST(samples_are_kept_apart_until_the_dump_has_caught_up)
{
	struct files files CLEANUP(files__exit);

	files__init(&files, true);
	begin_dump(&files);
	list(&files, "1000 100 first\n1000 100 second\n");
	CU_ASSERT_EQUAL(jit_map__advance(&files.map, 15 * MS), 0);

	struct jit_match early = jit_map__find(&files.map, 0x1000, 15 * MS);

	CU_ASSERT(early.doubtful && !early.settled);
	CU_ASSERT_NOT_EQUAL(jit_map__find(&files.map, 0x1000, 25 * MS).id, early.id);
	dump_load(&files, 10 * MS, 0x1000, "first");
	dump_load(&files, 20 * MS, 0x1000, "second");
	CU_ASSERT_EQUAL(jit_map__read(&files.map), 0);
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 15 * MS), "first");
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 25 * MS), "second");
	CU_ASSERT_FALSE(jit_map__find(&files.map, 0x1000, 25 * MS).doubtful);
}

TEST(a_link_in_place_of_the_map_is_not_followed)
{
	struct files files CLEANUP(files__exit);

	files__init(&files, false);
	append(files.dump, "1000 10 other\n", 14);
	CU_ASSERT_EQUAL(symlink(files.dump, files.list), 0);
	CU_ASSERT_STRING_EQUAL(name_at(&files, 0x1000, 1), "none");
}

TEST(the_last_piece_over_an_address_is_found)
{
	struct jit_code code CLEANUP(jit_code__exit) = {};
	struct outbuf text CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };
	u64 seed = 1;

	for (int i = 0; i < 500; i++) {
		u32 start = test__random(&seed, 1 << 16), order = test__random(&seed, 12);

		outbuf__printf(&text, "%x %x f%d\n", start, 1 + test__random(&seed, 1 << order), i);
	}

	struct byte_range bytes = { (u8 *)text.data, (u8 *)text.data + text.length };

	CU_ASSERT_EQUAL(jit_code__read_map(&code, &bytes, 0), 0);
	CU_ASSERT_EQUAL(code.nr, 500);
	for (u64 address = 0; address < 1 << 16; address += 7) {
		const struct jit_piece *last = NULL;
		int nr = 0;
		bool contested;

		array__for_each(piece, &code) {
			if (address - piece->start < piece->size) {
				last = piece;
				nr++;
			}
		}
		CU_ASSERT_PTR_EQUAL(jit_code__find(&code, address, 0, &contested), last);
		CU_ASSERT_EQUAL(contested, nr > 1);
	}
}
