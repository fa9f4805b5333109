// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>

#include "symbols/line_table.h"
#include "test.h"

/* clang-format off */
static const u8 big_endian_v3[] = {
	0, 0, 0, 79, 0, 3, 0, 0, 0, 53,
	4, 1, -5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,
	'.', '/', 'l', 'i', 'b', '/', 0, '/', 'u', 's', 'r', 0, 0,
	'a', '.', 'c', 0, 0, 0, 0, 'b', '.', 'h', 0, 1, 0, 0, 'c', '.', 'h', 0, 2, 0, 0, 0,
	0, /* padding */
	0, 5, 2, 0, 1, 0, 0, /* the address 0x10000 */
	3, 20, 1, /* line 21 */
	4, 2, 3, 0x7e, 13 + 14 * 2 + 6, /* file 2, two instructions on, line 20 */
	2, 1, 0, 1, 1, /* the end, one instruction on */
};

static const u8 big_endian_v5[] = {
	0, 0, 0, 38, 0, 5, 8, 0, 0, 0, 0, 30,
	1, 1, 1, -5, 14, 1,
	1, DW_LNCT_path, DW_FORM_string, 2, 'o', 0, 'i', 0,
	2, DW_LNCT_path, DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata,
	2, 'a', '.', 'c', 0, 0, 'b', '.', 'h', 0, 1,
};
/* clang-format on */

static struct line_sections sections_of(const u8 *bytes, size_t size)
{
	return (struct line_sections){ .line = { bytes, bytes + size }, .big_endian = true };
}

static bool is_path(const struct line_table *table, u32 file, const char *dir, const char *path)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	line_table__put_path(table, file, dir, &out);
	return !strcmp(outbuf__string(&out), path);
}

static bool steps_to(struct line_table *table, u64 address, u32 file, u32 line)
{
	return line_table__next(table) && table->row.address == address &&
	       table->row.file == file && table->row.line == line;
}

TEST(a_table_of_the_other_byte_order_gives_its_rows_and_paths)
{
	struct line_sections sections = sections_of(big_endian_v3, sizeof(big_endian_v3));
	struct line_table table CLEANUP(line_table__exit) = {};

	CU_ASSERT_EQUAL_FATAL(line_table__open(&table, &sections, 0), 0);
	CU_ASSERT_EQUAL_FATAL(table.files.nr, 4);
	CU_ASSERT(is_path(&table, 1, "/src", "/src/a.c"));
	CU_ASSERT(is_path(&table, 1, "/", "/a.c"));
	CU_ASSERT(is_path(&table, 2, "/src/", "/src/lib/b.h"));
	CU_ASSERT(is_path(&table, 2, NULL, "lib/b.h"));
	CU_ASSERT(is_path(&table, 3, "/src", "/usr/c.h"));
	CU_ASSERT(steps_to(&table, 0x10000, 1, 21));
	CU_ASSERT(steps_to(&table, 0x10008, 2, 20));
	CU_ASSERT(steps_to(&table, 0x1000c, 2, 20) && table.row.ends_sequence);
	CU_ASSERT_FALSE(line_table__next(&table));
}

TEST(in_dwarf_5_the_first_directory_is_the_units_own)
{
	struct line_sections sections = sections_of(big_endian_v5, sizeof(big_endian_v5));
	struct line_table table CLEANUP(line_table__exit) = {};

	CU_ASSERT_EQUAL_FATAL(line_table__open(&table, &sections, 0), 0);
	CU_ASSERT_EQUAL_FATAL(table.files.nr, 2);
	CU_ASSERT(is_path(&table, 0, "o", "o/a.c"));
	CU_ASSERT(is_path(&table, 1, "o", "o/i/b.h"));
}

TEST(a_table_cut_at_any_byte_gives_no_row_that_the_whole_lacks)
{
	struct line_table table CLEANUP(line_table__exit) = {};

	for (size_t size = 1; size < sizeof(big_endian_v3); size++) {
		u8 *copy = malloc(size);

		if (!copy)
			abort();

		struct line_sections sections =
			sections_of(memcpy(copy, big_endian_v3, size), size);

		CU_ASSERT_EQUAL(line_table__open(&table, &sections, 0), 0);
		while (line_table__next(&table))
			CU_ASSERT(table.row.address == 0x10000 || table.row.address == 0x10008);
		free(copy);
	}
}
