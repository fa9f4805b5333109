/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Functions return a negative errno. Those that can say more than the errno
 * also take a struct error, and fill it with one line for the user.
 */
#ifndef FLAME_BASE_ERROR_H
#define FLAME_BASE_ERROR_H

#include "base/types.h"

struct error {
	char message[1024];
};

/* Returns @code, so that a caller can "return error__set(...)". */
int error__set(struct error *error, int code, const char *format, ...) PRINTF(3, 4);

/* The message if one was set, else the text of @code. */
const char *error__message(const struct error *error, int code);

#endif
