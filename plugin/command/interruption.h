/* SPDX-License-Identifier: GPL-2.0-only */
/* While a child runs, Ctrl-C is for it: we only take note, and carry on when it has ended. */
#ifndef FLAME_COMMAND_INTERRUPTION_H
#define FLAME_COMMAND_INTERRUPTION_H

#include <sys/types.h>

#include "base/types.h"

/* From now on SIGINT and SIGTERM are noted, and passed on if they were sent to us alone. */
void interruption__catch(void);

/* Names the @child that they are passed on to, one that came early included; 0 for none. */
void interruption__forward(pid_t child);

/* Has the effect of Ctrl-C after @seconds. */
void interruption__schedule(double seconds);

bool interruption__happened(void);

/* Whether it was the time that was scheduled that did it. */
bool interruption__was_scheduled(void);

/* Forgets what happened, cancels what was scheduled, and lets the signals end us again. */
void interruption__release(void);

#endif
