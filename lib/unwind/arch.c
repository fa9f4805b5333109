// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sources: each psABI for the DWARF numbers, and the kernel's asm/perf_regs.h,
 * asm/sigcontext.h and struct rt_sigframe.
 */
#include <fnmatch.h>

#include "unwind/arch.h"

#define CODE(string)                       \
	{                                  \
		string, sizeof(string) - 1 \
	}

/* A siginfo, then a ucontext up to its registers. */
#define GENERIC_SIGCONTEXT (128 + 176)

static u16 x86_64_signal_slot(u32 reg)
{
	static const u8 order[] = { 13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7, 16 };

	return 40 + 8 * order[reg];
}

static u16 i386_signal_slot(u32 reg)
{
	/* Three arguments, a siginfo, then a ucontext, whose registers run from edi to eax. */
	return 12 + 128 + 20 + 4 * (reg == 8 ? 14 : 11 - reg);
}

static u16 aarch64_signal_slot(u32 reg)
{
	return GENERIC_SIGCONTEXT + 8 + 8 * reg;
}

static u16 riscv64_signal_slot(u32 reg)
{
	return GENERIC_SIGCONTEXT + 8 * (reg % 32);
}

static const struct unwind_arch arches[] = {
	{
		.machines = "x86_64",
		.elf_machine = EM_X86_64,
		.word = 8,
		.nr_regs = 17,
		.pc = 16,
		.sp = 7,
		.fp = 6,
		.perf_regs = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
		.sigreturn = CODE("\x48\xc7\xc0\x0f\0\0\0\x0f\x05"), /* mov $15, %rax; syscall */
		.signal_slot = x86_64_signal_slot,
		.syscall = CODE("\x0f\x05"),
	},
	{
		.machines = "@(i[3-6]86|x86_64)",
		.elf_machine = EM_386,
		.word = 4,
		.nr_regs = 9,
		.pc = 8,
		.sp = 4,
		.fp = 5,
		.perf_regs = { 0, 2, 3, 1, 7, 6, 4, 5, 8 },
		.sigreturn = CODE("\xb8\xad\0\0\0\xcd\x80"), /* mov $173, %eax; int $0x80 */
		.signal_slot = i386_signal_slot,
		.syscall = CODE("\xcd\x80"),
	},
	{
		.machines = "@(aarch64|arm64)",
		.elf_machine = EM_AARCH64,
		.word = 8,
		.nr_regs = 33,
		.pc = 32,
		.sp = 31,
		.fp = 29,
		.lr = 30,
		.perf_regs = { 0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
			       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32 },
		.signs_addresses = true,
		.vector_length = 46,
		.record_floats = true,
		.sigreturn = CODE("\x68\x11\x80\xd2\x01\0\0\xd4"), /* mov x8, #139; svc #0 */
		.signal_slot = aarch64_signal_slot,
	},
	{
		.machines = "riscv64",
		.elf_machine = EM_RISCV,
		.word = 8,
		.nr_regs = 33,
		.pc = 32, /* DWARF gives it no number */
		.sp = 2,
		.fp = 8,
		.lr = 1,
		.perf_regs = { 63, 1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
			       17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 0 },
		.record_offset = -16,
		.sigreturn = CODE("\x93\x08\xb0\x08\x73\0\0\0"), /* li a7, 139; ecall */
		.signal_slot = riscv64_signal_slot,
	},
};

const struct unwind_arch *unwind_arch__find(const char *machine, bool abi32)
{
	for (const struct unwind_arch *arch = arches; arch < arches + ARRAY_SIZE(arches); arch++) {
		if ((!abi32 || arch->word == 4) && !fnmatch(arch->machines, machine, FNM_EXTMATCH))
			return arch;
	}
	return NULL;
}
