/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf's own command line says. The filter ABI passes on none of it. */
#ifndef FLAME_SCRIPT_PERF_ARGS_H
#define FLAME_SCRIPT_PERF_ARGS_H

#include "base/outbuf.h"

struct perf_args {
	const char *input, *symfs, *vmlinux, *kallsyms; /* NULL if not given */
	bool no_inline;
	bool may_filter; /* an option that we do not know to leave all samples in */
	bool unordered; /* perf will not sort the records by time */
	struct outbuf text;
};

/* @text is words that each end in NUL, and must outlive @args. */
void perf_args__parse(struct perf_args *args, const char *text, size_t size);

/* Returns 0 or -ENOMEM. Without /proc it assumes the worst. */
int perf_args__read(struct perf_args *args);
void perf_args__exit(struct perf_args *args);

#endif
