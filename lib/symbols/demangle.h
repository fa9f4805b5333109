/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes C++ and Rust symbols readable. */
#ifndef FLAME_SYMBOLS_DEMANGLE_H
#define FLAME_SYMBOLS_DEMANGLE_H

#include "base/outbuf.h"

/* A symbol past either limit is left as it is. */
#define MAX_MANGLED_LENGTH 8192
#define MAX_DEMANGLED_LENGTH 65536

/*
 * Appends @symbol as perf prints it: C++ without the parameter list, Rust without
 * the hash. Anything else, readable names included, is appended unchanged.
 */
void demangle(struct outbuf *out, const char *symbol);

#endif
