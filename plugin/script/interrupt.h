/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Ctrl-C. perf stops at once, drops the samples that it has queued, and exits
 * with 0, so a filter must find out for itself. On a live pipe the signal is
 * for perf record, whose exit ends our input with nothing dropped.
 */
#ifndef FLAME_SCRIPT_INTERRUPT_H
#define FLAME_SCRIPT_INTERRUPT_H

#include "base/types.h"

/* From start(). perf installs its own handler later, so the signal waits. */
void interrupt__hold(void);

/* From the first sample of a file: passes the signal on to perf, and notes it. */
void interrupt__watch(void);

/* Whether perf was interrupted. If it was watched, the next Ctrl-C ends the process. */
bool interrupt__finish(void);

#endif
