// SPDX-License-Identifier: GPL-2.0-only
#include "text.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	return fuzz_text(data, size, perf_text__read);
}
