/* SPDX-License-Identifier: GPL-2.0-only */
/* The files of kernel modules. perf passes a module's path on only if it has a build id for it. */
#ifndef FLAME_FOLD_MODULES_H
#define FLAME_FOLD_MODULES_H

#include "base/string_pool.h"

struct kernel_module {
	string_id name, path; /* the name is perf's, such as "[nf_nat]" */
};

/* All zeros is empty. */
struct modules {
	struct string_pool strings;
	TABLE(struct kernel_module) list;
};

/* For any @path that is mapped in the kernel. Returns 0 or -ENOMEM. */
int modules__add(struct modules *modules, const char *path);

/* The path of the module that perf calls @name, or else @name. NULL when out of memory. */
const char *modules__path(struct modules *modules, const char *name);

void modules__exit(struct modules *modules);

#endif
