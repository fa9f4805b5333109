// SPDX-License-Identifier: GPL-2.0-only
/* What the end-to-end tests cannot have Go write. */
#include "input_helpers.h"

/* clang-format off */
static const char file[] =
	"\x0a\x04" "\x08\x01\x10\x02"				/* a type: "wait" in "us" */
	"\x12\x06" "\x08\x09\x08\x05\x10\x07"			/* locations 9 and 5, unpacked: 7 */
	"\x12\x06" "\x0a\x01\x05\x12\x01\x02"			/* location 5, packed: 2 */
	"\x1a\x09" "\x08\x01\x10\x80\x20\x20\x10\x28\x04"	/* /lib/x.so from 0x10, at 0x1000 */
	"\x22\x07" "\x08\x09\x10\x01\x18\x84\x20"		/* location 9, at 0x1004 */
	"\x22\x06" "\x08\x05\x22\x02\x08\x03"			/* location 5, in function 3 */
	"\x2a\x04" "\x08\x03\x18\x03"				/* function 3, by its system name */
	"\x32\x00" "\x32\x04" "wait" "\x32\x02" "us" "\x32\x05" "_Z1fv" "\x32\x09" "/lib/x.so";
/* clang-format on */

TEST(a_pprof_file_may_lack_names_and_number_its_rows_freely)
{
	CU_ASSERT(!read_bytes(file, sizeof(file) - 1) &&
		  folds_to("--addrs", "f 2\nf;[x.so <14>] 7\n"));
	CU_ASSERT(folds_to("--weight=samples", "f 1\nf;[x.so] 1\n") && has_notice("symbols"));
}

TEST(a_pprof_file_that_is_cut_anywhere_is_refused)
{
	for (size_t size = 4; size < sizeof(file) - 1; size++)
		CU_ASSERT_EQUAL(read_bytes(file, size), -EINVAL);
	CU_ASSERT(strstr(error.message, "pprof profile that is damaged or cut short") != NULL);
}

TEST(a_pprof_stack_has_a_limit)
{
	struct outbuf deep = { .fd = OUTBUF_MEMORY };

	outbuf__write(&deep, file, sizeof(file) - 1);
	outbuf__putc(&deep, '\x12');
	outbuf__varint(&deep, 2 * (INPUT_MAX_DEPTH + 1));
	for (int i = 0; i <= INPUT_MAX_DEPTH; i++)
		outbuf__puts(&deep, "\x08\x05");
	CU_ASSERT(read_file(&deep, NULL) == -EFBIG && strstr(error.message, "deeper"));
}
