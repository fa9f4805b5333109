/* SPDX-License-Identifier: GPL-2.0-only */
/* The types of the values that each sample of a pprof file has, as events. */
#ifndef FLAME_INPUT_PPROF_TYPES_H
#define FLAME_INPUT_PPROF_TYPES_H

#include "input/pprof/tables.h"

struct pprof_type {
	const char *name, *unit;
	const char *event_name, *measure;
	u32 decimals;
	int counter; /* the type that holds its number of samples; -1 if none does */
	int event; /* -1 if it is only the counter of another */
};

typedef ARRAY(struct pprof_type) pprof_types;

/* Fills @types, and adds their events, the file's default first. Fails as tables.h says. */
int pprof_types__read(pprof_types *types, struct pprof_tables *tables);

#endif
