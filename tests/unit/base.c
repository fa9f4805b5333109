// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/heap.h"
#include "base/string_pool.h"
#include "base/text.h"
#include "test.h"

struct row {
	u32 key, value;
};

TEST(a_table_gives_dense_ids_in_order_of_first_sight)
{
	TABLE(struct row) table = {};
	int wrong = 0;

	for (u32 round = 0; round < 2; round++) {
		for (u32 i = 0; i < 50000; i++) {
			struct row row = { i * 7919, round };

			wrong += table__intern(&table, &row, sizeof(u32)) != (int)i;
		}
	}
	CU_ASSERT_EQUAL(wrong, 0);
	CU_ASSERT_EQUAL(table.at[49999].value, 0);
	CU_ASSERT_EQUAL(table__find(&table, &(struct row){ .key = 1 }, sizeof(u32)), -ENOENT);
	table__exit(&table);
}

TEST(pushed_rows_are_found_by_the_key_they_have_at_the_next_look_up)
{
	TABLE(struct row) table = {};

	CU_ASSERT_EQUAL_FATAL(array__push(&table, (struct row){ 1, 10 }), 0);
	CU_ASSERT_EQUAL_FATAL(array__push(&table, (struct row){ 2, 20 }), 1);
	table.at[1].key = 3;
	CU_ASSERT_EQUAL(table__intern(&table, &(struct row){ .key = 3 }, sizeof(u32)), 1);
	CU_ASSERT_EQUAL(table__intern(&table, &(struct row){ .key = 2 }, sizeof(u32)), 2);
	table__exit(&table);
}

TEST(an_array_refuses_a_size_that_overflows)
{
	ARRAY(u64) array = {};

	CU_ASSERT_EQUAL(array__reserve(&array, SIZE_MAX / 4), -ENOMEM);
	CU_ASSERT_EQUAL(array.cap, 0);
}

TEST(pooled_text_stays_in_place)
{
	struct string_pool pool = {};
	char name[32];

	CU_ASSERT_EQUAL_FATAL(string_pool__add_bytes(&pool, "mainly", 4), 0);

	const char *first = string_pool__text(&pool, 0);

	for (int i = 1; i <= 20000; i++) {
		snprintf(name, sizeof(name), "f%d", i);
		string_pool__add(&pool, name);
	}
	CU_ASSERT_EQUAL(string_pool__add(&pool, "main"), 0);
	CU_ASSERT_EQUAL(string_pool__add(&pool, "f777"), 777);
	CU_ASSERT_STRING_EQUAL(first, "main");
	string_pool__exit(&pool);
}

TEST(an_output_buffer_formats_and_grows)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	outbuf__decimal(&out, UINT64_MAX);
	outbuf__varint(&out, 300);
	CU_ASSERT_STRING_EQUAL(outbuf__string(&out), "18446744073709551615\xac\x02");
	outbuf__printf(&out, "%1000s", "x");
	CU_ASSERT_EQUAL(strlen(outbuf__string(&out)), 1022);
}

TEST(a_write_error_sticks)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = open("/dev/full", O_WRONLY) };

	outbuf__puts(&out, "lost");
	CU_ASSERT_EQUAL(outbuf__flush(&out), -ENOSPC);
	CU_ASSERT_EQUAL(outbuf__flush(&out), -ENOSPC);
	close(out.fd);
}

TEST(bad_bytes_and_controls_are_not_printable)
{
	struct outbuf out CLEANUP(outbuf__exit) = { .fd = OUTBUF_MEMORY };

	text__put_printable(&out, "\x1b[2J \xff \xc3\xa9 \xc2\x9b \xe2\x82");
	CU_ASSERT_STRING_EQUAL(outbuf__string(&out), "\ufffd[2J \ufffd \u00e9 \ufffd \ufffd");
}

static bool is_less(const void *a, const void *b)
{
	return *(const u32 *)a < *(const u32 *)b;
}

TEST(a_heap_gives_its_items_in_order)
{
	ARRAY(u32) heap = {};
	u32 expected = 0;

	for (u32 i = 0; i < 1000; i++)
		heap__push(&heap, &(u32){ i * 389 % 1000 }, is_less);
	for (; heap.nr && heap.at[0] == expected; expected++)
		heap__pop(&heap, is_less);
	CU_ASSERT_EQUAL(expected, 1000);
	array__exit(&heap);
}
