// SPDX-License-Identifier: GPL-2.0-only
#include "input/memo.h"

/* Addresses differ from process to process, so there is no end to distinct lines. */
#define MAX_BYTES (64 << 20)

int *memo__find(struct memo *memo, struct span text)
{
	if (unlikely(memo->bytes > MAX_BYTES))
		memo__exit(memo);

	int id = string_pool__add_bytes(&memo->texts, text.start ?: "", span__length(text));

	if (id < 0)
		return NULL;
	if (unlikely((u32)id == memo->ids.nr)) {
		if (array__push(&memo->ids, MEMO_UNSEEN) < 0)
			return NULL;
		memo->bytes += span__length(text) + sizeof(struct pooled_string);
	}
	return &memo->ids.at[id];
}

void memo__exit(struct memo *memo)
{
	string_pool__exit(&memo->texts);
	array__exit(&memo->ids);
	*memo = (struct memo){};
}
