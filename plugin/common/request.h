/* SPDX-License-Identifier: GPL-2.0-only */
/* SIGUSR1, which with --every or --last asks for a result now. */
#ifndef FLAME_COMMON_REQUEST_H
#define FLAME_COMMON_REQUEST_H

#include <sys/types.h>

#include "options.h"

/* If @options are periodic: catches the signal from now on. */
void request__listen(const struct options *options);

/* For a recording that is live: with --last, says how to send it. */
void request__announce(const struct options *options);

/* Passes it on to @child, for which it is then no request of ours; 0 for none. */
void request__forward(pid_t child);

/* Whether one has come since the last call. Safe on any thread. */
bool request__take(void);

#endif
