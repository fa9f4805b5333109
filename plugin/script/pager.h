/* SPDX-License-Identifier: GPL-2.0-only */
/* Before it loads a filter, stock perf puts a pager between itself and a terminal. */
#ifndef FLAME_SCRIPT_PAGER_H
#define FLAME_SCRIPT_PAGER_H

/* If it has, points standard output and error at the terminal again. */
void pager__bypass(void);

#endif
