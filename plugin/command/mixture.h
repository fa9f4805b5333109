/* SPDX-License-Identifier: GPL-2.0-only */
/* What must hold for inputs to be added up, so that none is left out of the graph unseen. */
#ifndef FLAME_COMMAND_MIXTURE_H
#define FLAME_COMMAND_MIXTURE_H

#include "options.h"

struct mixture {
	const struct options *options;
	struct profile *sum;
	struct event event; /* that the sum opens on, once it has one with a name */
};

void mixture__init(struct mixture *mixture, const struct options *options, struct profile *sum);

/* Readies @one, the input called @name, and the sum for merging. Returns 0 or a negative errno. */
int mixture__admit(struct mixture *mixture, struct profile *one, const char *name,
		   struct error *error);

#endif
