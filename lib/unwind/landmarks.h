/* SPDX-License-Identifier: GPL-2.0-only */
/* The places in an image where CFI is commonly missing or untrue. All zeros is none. */
#ifndef FLAME_UNWIND_LANDMARKS_H
#define FLAME_UNWIND_LANDMARKS_H

#include <libelf.h>

#include "base/array.h"

enum landmark_kind {
	LANDMARK_ENTRY, /* the first instructions of a process */
	LANDMARK_OUTERMOST, /* a function that a stack begins with, though its CFI says not */
	LANDMARK_LAZY_PLT,
	LANDMARK_FRAMELESS, /* other stubs, and the first instruction of some functions */
};

struct landmark {
	u64 start, size; /* virtual addresses */
	enum landmark_kind kind;
};

struct landmarks {
	ARRAY(struct landmark);
};

/* Returns 0 or -ENOMEM. Free with array__exit(). */
int landmarks__init(struct landmarks *landmarks, Elf *elf);

/* The landmark of @kind that holds @address, or NULL. */
const struct landmark *landmarks__find(const struct landmarks *landmarks, enum landmark_kind kind,
				       u64 address);

#endif
