/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes C++, Rust and OCaml symbols readable. */
#ifndef FLAME_BASE_DEMANGLE_H
#define FLAME_BASE_DEMANGLE_H

#include "base/outbuf.h"

/* A symbol past either limit is left as it is. */
#define MAX_MANGLED_LENGTH 8192
#define MAX_DEMANGLED_LENGTH 65536

/*
 * Appends @symbol with no version suffix: C++ without the parameter list, Rust
 * without the hash. A name that is readable already stays as it is.
 */
void demangle(struct outbuf *out, const char *symbol);

/* Whether @name is still a symbol of C++, Rust, D or Swift. */
bool is_mangled(const char *name);

#endif
