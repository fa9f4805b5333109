// SPDX-License-Identifier: GPL-2.0-only
#include "reader.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	return fuzz_reader(data, size, folded_text__read);
}
