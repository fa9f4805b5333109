/* SPDX-License-Identifier: GPL-2.0-only */
/* Remembers an id for each text, so that text that was seen before costs one look-up. */
#ifndef FLAME_INPUT_MEMO_H
#define FLAME_INPUT_MEMO_H

#include "base/string_pool.h"
#include "input/span.h"

#define MEMO_UNSEEN INT32_MIN

/* All zeros is an empty one. */
struct memo {
	struct string_pool texts;
	ARRAY(int) ids;
	size_t bytes;
};

/*
 * Where the id of @text is kept, until the next call; NULL when out of memory. It is
 * MEMO_UNSEEN at first, and again after the memo has grown large and begun afresh.
 */
int *memo__find(struct memo *memo, struct span text);

void memo__exit(struct memo *memo);

#endif
