/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The line that shows, on a terminal and after a second, that work goes on.
 * There is one per process, for any thread. message() wipes it.
 */
#ifndef FLAME_COMMON_PROGRESS_H
#define FLAME_COMMON_PROGRESS_H

#include "base/types.h"

/* Starts the clock. Without this call, or unless stderr is a terminal, nothing is shown. */
void progress__start(void);

/* Redraws the line, at most ten times a second. A call costs one look at the clock. */
void progress__show(const char *format, ...) PRINTF(1, 2);

/* Wipes the line, if it is there. */
void progress__clear(void);

#endif
