// SPDX-License-Identifier: GPL-2.0-only
/* Input in gzip and zstd. */
#include <zstd.h>

#include "input_helpers.h"
#include "output/export/gzip.h"

/* Both replace @data by what it compresses to. */
static void to_gzip(struct outbuf *data)
{
	struct outbuf packed = { .fd = OUTBUF_MEMORY };
	struct gzip gzip CLEANUP(gzip__exit) = {};

	CU_ASSERT_FATAL(!gzip__init(&gzip, &packed));
	outbuf__write(&gzip.plain, data->data, data->length);
	CU_ASSERT_FATAL(!gzip__finish(&gzip));
	outbuf__exit(data);
	*data = packed;
}

static void to_zstd(struct outbuf *data)
{
	struct outbuf packed = { .fd = OUTBUF_MEMORY };
	size_t room = ZSTD_compressBound(data->length);

	packed.length =
		ZSTD_compress(outbuf__reserve(&packed, room), room, data->data, data->length, 1);
	outbuf__exit(data);
	*data = packed;
}

static void (*const packers[])(struct outbuf *data) = { to_gzip, to_zstd };

/* Lines that each count 1000, and that fill several blocks when compressed. */
static struct outbuf random_lines(void)
{
	struct outbuf text = { .fd = OUTBUF_MEMORY };
	u64 seed = 1;

	for (int i = 0; i < 100000; i++)
		outbuf__printf(&text, "a 1000\n# %u\n", test__random(&seed, 1 << 30));
	return text;
}

TEST(compressed_files_may_be_joined_and_nested)
{
	for (size_t i = 0; i < ARRAY_SIZE(packers); i++) {
		struct outbuf once = random_lines(), twice = { .fd = OUTBUF_MEMORY };

		packers[i](&once);
		outbuf__write(&twice, once.data, once.length);
		outbuf__write(&twice, once.data, once.length);
		packers[!i](&twice);
		CU_ASSERT(!read_file(&once, NULL) && !*partial() &&
			  folds_to("-q", "a 100000000\n"));
		CU_ASSERT(!read_file(&twice, NULL) && !*partial() &&
			  folds_to("-q", "a 200000000\n"));
	}
}

TEST(a_cut_compressed_file_is_partial_and_a_damaged_one_refused)
{
	for (size_t i = 0; i < ARRAY_SIZE(packers); i++) {
		struct outbuf data CLEANUP(outbuf__exit) = random_lines();

		packers[i](&data);
		for (size_t size = data.length - 1; size > 100000; size -= 49999) {
			CU_ASSERT_FATAL(!read_bytes(data.data, size) && profile.totals.nr == 1);
			CU_ASSERT(strstr(partial(), "cut short") &&
				  profile.totals.at->weight % 1000 == 0);
		}
		CU_ASSERT(read_bytes(data.data, 6) == -EINVAL &&
			  strstr(error.message, "cut short"));
		outbuf__puts(&data, "and more 1\n");
		CU_ASSERT(read_file(&data, NULL) == -EINVAL && strstr(error.message, "damaged"));
	}
}

TEST(inflation_has_limits)
{
	struct outbuf frame CLEANUP(outbuf__exit) = repeated("#", "0123456789abcdef", 65536, "\n");
	struct outbuf bomb = { .fd = OUTBUF_MEMORY }, nest = repeated("a 1\n", "", 0, "");

	to_zstd(&frame);
	for (int i = 0; i < 400; i++)
		outbuf__write(&bomb, frame.data, frame.length);
	CU_ASSERT(read_file(&bomb, NULL) == -EFBIG && strstr(error.message, "256 MiB"));
	for (int i = 0; i < 4; i++)
		to_gzip(&nest);
	CU_ASSERT(read_file(&nest, NULL) == -EFBIG && strstr(error.message, "3 times"));
}
