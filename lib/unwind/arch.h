/* SPDX-License-Identifier: GPL-2.0-only */
/* All that the unwinder knows of an architecture. Registers go by their DWARF numbers. */
#ifndef FLAME_UNWIND_ARCH_H
#define FLAME_UNWIND_ARCH_H

#include "unwind/unwind.h"

struct machine_code {
	const char *bytes;
	u8 size;
};

struct unwind_arch {
	const char *machines; /* a pattern for uname's machine */
	u16 elf_machine;
	u8 word; /* bytes in an address */
	u8 nr_regs;
	u8 pc, sp, fp;
	u8 lr; /* where a call leaves the return address; 0 if on the stack */
	u8 perf_regs[UNWIND_NR_REGS]; /* perf's number for each */
	bool signs_addresses;
	u8 vector_length; /* a register that no call changes, under the same number in perf; or 0 */

	/* A frame record is the caller's frame pointer, then the return address. */
	bool record_floats; /* it need not be at the top of its frame */
	s32 record_offset; /* from the frame pointer */

	/* The code that a signal handler returns to, and each register's place from sp there. */
	struct machine_code sigreturn;
	u16 (*signal_slot)(u32 reg);

	/* Set if libc's clone() has no CFI from this instruction on. Its result is register 0. */
	struct machine_code syscall;
};

#endif
