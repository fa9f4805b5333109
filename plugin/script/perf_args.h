/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf's own command line says. The filter ABI passes on none of it. */
#ifndef FLAME_SCRIPT_PERF_ARGS_H
#define FLAME_SCRIPT_PERF_ARGS_H

#include "base/outbuf.h"

struct perf_args {
	const char *input, *symfs, *vmlinux, *kallsyms, *time; /* NULL if not given */
	bool flat_symfs; /* its files have no folders */
	bool no_inline, relative_time, chosen_cpus;
	bool may_filter; /* an option that we do not know to leave all samples in */
	bool unordered; /* perf will not sort the records by time */
	struct outbuf text;
};

/* @text is words that each end in NUL. It may be changed, and must outlive @args. */
void perf_args__parse(struct perf_args *args, char *text, size_t size);

/* Returns 0 or -ENOMEM. Without /proc it assumes the worst. */
int perf_args__read(struct perf_args *args);
void perf_args__exit(struct perf_args *args);

#endif
