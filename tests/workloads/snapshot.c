// SPDX-License-Identifier: GPL-2.0-only
/*
 * Samples itself, where perf cannot: reads a forbidden page at the end of known call chains,
 * and prints the registers and the stack of each fault, in perf's order.
 *
 *	map START SIZE OFFSET PATH
 *	sample REGISTER,... STACK
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FRAME __attribute__((noinline, used)) /* "used" keeps it from being cloned */
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
#ifdef __x86_64__
#define HANDLER __attribute__((force_align_arg_pointer)) /* qemu 7.2 misaligns its stack */
#else
#define HANDLER
#endif
#define PAGE 65536
#define DUMP 16384

static char *page;
static __thread uintptr_t stack_top;
static uintptr_t trampoline;

/* Fills @regs, and returns the stack pointer. */
static uintptr_t read_registers(const mcontext_t *context, uintptr_t regs[33])
{
#if defined(__x86_64__)
	static const int order[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI,
				     REG_RDI, REG_RBP, REG_RSP, REG_RIP };

	for (int i = 0; i < 9; i++)
		regs[i] = context->gregs[order[i]];
	memcpy(regs + 16, &context->gregs[REG_R8], 8 * sizeof(*regs));
	return regs[7];
#elif defined(__i386__)
	static const int order[] = { REG_EAX, REG_EBX, REG_ECX, REG_EDX, REG_ESI,
				     REG_EDI, REG_EBP, REG_ESP, REG_EIP };

	for (int i = 0; i < 9; i++)
		regs[i] = context->gregs[order[i]];
	return regs[7];
#elif defined(__aarch64__)
	memcpy(regs, context->regs, sizeof(context->regs));
	regs[32] = context->pc;
	return regs[31] = context->sp;
#elif defined(__riscv)
	memcpy(regs, context->__gregs, sizeof(context->__gregs));
	return regs[2];
#endif
}

/* qemu has handlers return to a page that no file holds. This stands in for the vDSO's code. */
#if defined(__aarch64__)
#define SIGRETURN "mov x8, #139; svc #0"
#elif defined(__riscv)
#define SIGRETURN "li a7, 139; ecall"
#endif
#ifdef SIGRETURN
__asm__(".text; .type sigreturn_code, %function; nop; sigreturn_code: " SIGRETURN
	"; .size sigreturn_code, 8");
extern const char sigreturn_code[] __attribute__((visibility("hidden")));
#endif

static HANDLER void on_fault(int signal, siginfo_t *info, void *context)
{
	uintptr_t regs[33] = { 0 };
	uintptr_t sp = read_registers(&((ucontext_t *)context)->uc_mcontext, regs);

	for (int i = 0; i < 33; i++)
		printf("%s%#llx", i ? "," : "sample ", (unsigned long long)regs[i]);
	putchar(' ');
	for (uintptr_t at = sp; at < stack_top && at < sp + DUMP; at += sizeof(at)) {
		uintptr_t word = *(uintptr_t *)at;

#ifdef SIGRETURN
		if (word && word << 16 == trampoline << 16) /* whatever its signature */
			word = (uintptr_t)sigreturn_code;
#endif
		for (size_t i = 0; i < sizeof(word); i++)
			printf("%02x", (unsigned char)(word >> 8 * i));
	}
	putchar('\n');
	if (signal != SIGSEGV || info->si_addr != page || mprotect(page, PAGE, PROT_READ))
		abort();
}

static FRAME int leaf(void)
{
	return *(volatile char *)page;
}

static FRAME void middle(void)
{
	mprotect(page, PAGE, PROT_NONE);
	KEEP(leaf());
}

static FRAME void variable(int size)
{
	char bytes[size], aligned[8] __attribute__((aligned(128)));

	KEEP(bytes);
	KEEP(aligned);
	middle();
	KEEP(bytes);
}

static FRAME void huge(void)
{
	char bytes[2 * DUMP];

	KEEP(bytes);
	middle();
	KEEP(bytes);
}

static FRAME int compare(const void *a, const void *b)
{
	middle();
	return *(const char *)a - *(const char *)b;
}

static FRAME HANDLER void on_signal(int signal, siginfo_t *info, void *context)
{
	trampoline = (uintptr_t)__builtin_return_address(0);
	middle();
	KEEP(signal + (char *)info);
	KEEP(context);
}

static FRAME void *in_thread(void *unused)
{
	stack_top = (uintptr_t)__builtin_frame_address(0) + 1024;
	middle();
	return unused;
}

static int print_maps(struct dl_phdr_info *info, size_t size, void *unused)
{
	for (const ElfW(Phdr) *at = info->dlpi_phdr; at < info->dlpi_phdr + info->dlpi_phnum;
	     at++) {
		if (at->p_type == PT_LOAD && at->p_flags & PF_X)
			printf("map %#lx %#lx %#lx %s\n", (long)(info->dlpi_addr + at->p_vaddr),
			       (long)at->p_memsz, (long)at->p_offset, info->dlpi_name);
	}
	return !size && unused;
}

int main(int argc, char **argv)
{
	char pair[] = "ba";
	pthread_t thread;

	stack_top = (uintptr_t)argv;
	page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	sigaction(SIGSEGV, &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO },
		  NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO },
		  NULL);
	dl_iterate_phdr(print_maps, NULL);

	middle();
	variable(argc * 100);
	huge();
	qsort(pair, 2, 1, compare);
	raise(SIGUSR1);
	return pthread_create(&thread, NULL, in_thread, NULL) || pthread_join(thread, NULL);
}
