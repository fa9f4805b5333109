/* SPDX-License-Identifier: GPL-2.0-only */
/* What must hold for inputs to be added up, so that none is left out of the graph unseen. */
#ifndef FLAME_COMMAND_MIXTURE_H
#define FLAME_COMMAND_MIXTURE_H

#include "options.h"
#include "profile/merge.h"

struct mixture {
	const struct options *options;
	struct merger merger; /* its ->into is the sum */
	struct event event; /* that the sum opens on, once it has one with a name */
};

/* Returns 0 or -ENOMEM; mixture__exit() is safe after either, and on all zeros. */
int mixture__init(struct mixture *mixture, const struct options *options, struct profile *sum);
void mixture__exit(struct mixture *mixture);

/* Adds @one, the input called @name, which labels it under any @key. Returns 0 or a negative errno.
 */
int mixture__add(struct mixture *mixture, struct profile *one, const char *key, const char *name,
		 struct error *error);

#endif
