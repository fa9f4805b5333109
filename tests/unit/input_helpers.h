/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests of the readers share. Each read replaces the one profile and error. */
#ifndef FLAME_TESTS_UNIT_INPUT_HELPERS_H
#define FLAME_TESTS_UNIT_INPUT_HELPERS_H

#include "base/outbuf.h"
#include "input/input.h"
#include "test.h"

extern struct profile profile;
extern struct error error;

int read_input(struct input input);
int read_bytes(const void *bytes, size_t size);
int read_text(const char *text);

/* Through a descriptor, so that it comes in blocks. It frees @text. */
int read_file(struct outbuf *text, bool (*go_on)(const struct input *input, u64 bytes));

struct outbuf repeated(const char *start, const char *piece, u32 times, const char *end);

/* Why the profile is partial; empty if it is whole. */
const char *partial(void);
bool has_notice(const char *kind);

/* Whether the profile, written as folded text with @option, is @expected. */
bool folds_to(const char *option, const char *expected);

#define ASSERT_READS(text, option, expected) \
	CU_ASSERT(!read_text(text) && !*partial() && folds_to(option, expected))

#define ASSERT_REFUSES(text, words) CU_ASSERT(read_text(text) < 0 && strstr(error.message, words))

#endif
