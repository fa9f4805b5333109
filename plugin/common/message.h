/* SPDX-License-Identifier: GPL-2.0-only */
/* Lines for the user, on stderr. */
#ifndef FLAME_COMMON_MESSAGE_H
#define FLAME_COMMON_MESSAGE_H

#include "base/types.h"

/* Prints "flame: ", the text made safe for a terminal, and a line break. */
void message(const char *format, ...) PRINTF(1, 2);

#endif
