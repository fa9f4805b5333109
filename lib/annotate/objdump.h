/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Disassembles with binutils' objdump. It is given a small ELF file of our own with only the
 * wanted bytes, so it runs once for many functions, and parses nothing of a stranger's.
 */
#ifndef FLAME_ANNOTATE_OBJDUMP_H
#define FLAME_ANNOTATE_OBJDUMP_H

#include <gelf.h>

#include "base/array.h"
#include "base/outbuf.h"

struct code_range {
	u64 address;
	u32 size;
	const u8 *bytes;
};

/* "call 1030 <x>" has the target 0x1030, with "call " before it and "" after. */
struct decoded {
	u64 address, target;
	const char *before, *after; /* ->after is NULL if there is no target */
};

struct disassembly {
	ARRAY(struct decoded); /* by address */
	struct outbuf output; /* which they point into */
};

/*
 * @ranges are code of @elf, by address. The result is empty if there is no objdump for its
 * machine. Returns 0 or -ENOMEM; disassembly__exit() follows either.
 */
int disassembly__init(struct disassembly *disassembly, Elf *elf, const struct code_range *ranges,
		      u32 nr_ranges);
void disassembly__exit(struct disassembly *disassembly);

#endif
