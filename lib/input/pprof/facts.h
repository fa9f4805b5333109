/* SPDX-License-Identifier: GPL-2.0-only */
/* What a pprof file says of itself, and what it lacks. */
#ifndef FLAME_INPUT_PPROF_FACTS_H
#define FLAME_INPUT_PPROF_FACTS_H

#include "input/pprof/tables.h"

/* Adds facts, settings and notices to a profile that has its samples. Returns 0 or -ENOMEM. */
int pprof_facts__add(const struct pprof_tables *tables);

#endif
