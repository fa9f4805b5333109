/* SPDX-License-Identifier: GPL-2.0-only */
/* The few questions that only perf can answer. They are about the sample that it is delivering. */
#ifndef FLAME_FOLD_RESOLVER_H
#define FLAME_FOLD_RESOLVER_H

#include "base/types.h"

/* The pointers are perf's, and last until the next question. */
struct resolved_address {
	const char *dso; /* NULL if the address is not mapped */
	const u8 *build_id;
	u32 build_id_size;
	u64 offset; /* in that file */
	const char *symbol; /* or NULL */
	u32 distance; /* from the symbol's start */
	u64 symbol_end; /* an offset too */
};

struct resolver {
	/* The first call takes long: perf then reads all of the kernel's symbols. */
	struct resolved_address (*resolve)(void *state, u64 address);
	/* The name of the sampled thread. */
	const char *(*comm)(void *state);
	/* Whether perf's options for threads, files and symbols leave the sample out. */
	bool (*is_filtered)(void *state);
	void *state;
};

#endif
