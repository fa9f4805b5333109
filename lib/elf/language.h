/* SPDX-License-Identifier: GPL-2.0-only */
/* What an ELF file was written in, where that changes how it is read. A NULL file is allowed. */
#ifndef FLAME_ELF_LANGUAGE_H
#define FLAME_ELF_LANGUAGE_H

#include <libelf.h>

#include "base/types.h"

enum language {
	LANGUAGE_OTHER,
	LANGUAGE_GO,
	LANGUAGE_RUST
};

enum language elf__language(Elf *elf);

/* Whether it has Rust symbols that we cannot demangle, and a recent perf can. */
bool elf__has_unreadable_symbols(Elf *elf);

#endif
