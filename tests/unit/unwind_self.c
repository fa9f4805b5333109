// SPDX-License-Identifier: GPL-2.0-only
/*
 * Single-steps this process, and at every instruction compares our stack with that of
 * libgcc's unwinder: prologues, epilogues, lazy binding, libc and the vDSO.
 */
#ifdef __x86_64__
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#include "test.h"
#include "unwind/arch.h"

#define MAX_FRAMES 64
#define TRAP_FLAG 0x100

static struct image {
	u64 bias;
	const Elf64_Phdr *segments;
	int nr_segments, fd;
	Elf *elf;
	struct unwind_table *table;
} images[64];
static int nr_images;

/* The handler cannot allocate, so it only takes notes. */
static struct note {
	u64 regs[24];
	void *frames[MAX_FRAMES];
	int nr_frames;
	u64 size;
	char stack[8192];
} * notes;
static const int max_notes = 4000;
static volatile int nr_notes;
static volatile bool stepping;
static const char *stack_top;

static int add_image(struct dl_phdr_info *info, size_t size UNUSED, void *arch)
{
	struct image *image = &images[nr_images++];
	const Elf64_Ehdr *vdso = (void *)getauxval(AT_SYSINFO_EHDR);

	*image = (struct image){ .bias = info->dlpi_addr,
				 .segments = info->dlpi_phdr,
				 .nr_segments = info->dlpi_phnum,
				 .fd = open(*info->dlpi_name ? info->dlpi_name : "/proc/self/exe",
					    O_RDONLY) };
	if (image->fd >= 0)
		image->elf = elf_begin(image->fd, ELF_C_READ_MMAP, NULL);
	else if (vdso)
		image->elf = elf_memory((char *)vdso,
					vdso->e_shoff + vdso->e_shnum * sizeof(Elf64_Shdr));
	image->table = unwind_table__new(arch, image->elf, NULL, NULL);
	return nr_images == ARRAY_SIZE(images);
}

static const struct unwind_rule *rule_for(u64 address)
{
	for (struct image *image = images; image < images + nr_images; image++) {
		for (int i = 0; i < image->nr_segments; i++) {
			const Elf64_Phdr *segment = &image->segments[i];
			u64 at = address - image->bias - segment->p_vaddr;

			if (segment->p_type == PT_LOAD && at < segment->p_filesz)
				return unwind_table__rule(image->table, at + segment->p_offset);
		}
	}
	return unwind_table__rule(NULL, 0);
}

static void on_step(int signal UNUSED, siginfo_t *info UNUSED, void *context)
{
	static const u8 order[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX,	      REG_RSI, REG_RDI,
				    REG_RBP, REG_RSP, REG_RIP, [16] = REG_R8, REG_R9,  REG_R10,
				    REG_R11, REG_R12, REG_R13, REG_R14,	      REG_R15 };
	greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;

	if (!stepping || nr_notes == max_notes) {
		regs[REG_EFL] &= ~TRAP_FLAG;
		return;
	}
	regs[REG_EFL] |= TRAP_FLAG;

	struct note *note = &notes[nr_notes++];
	const volatile char *sp = (char *)regs[REG_RSP];

	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		note->regs[i] = regs[order[i]];
	/* Not memcpy(), which a sanitizer would check against each frame's variables. */
	for (; note->size < sizeof(note->stack) && sp < stack_top; note->size += 8, sp += 8) {
		u64 word;

		__asm__("mov (%1), %0" : "=r"(word) : "r"(sp));
		memcpy(note->stack + note->size, &word, 8);
	}
	note->nr_frames = backtrace(note->frames, MAX_FRAMES);
}

static bool agrees(const struct unwind_arch *arch, const struct note *note)
{
	struct unwind_sample sample = { 0xffffff, note->regs, note->stack, note->size };
	enum unwind_result result = UNWIND_MORE;
	struct unwind_cursor cursor;
	int i = 0;

	unwind_cursor__init(&cursor, arch, &sample);
	while (i < note->nr_frames && (u64)note->frames[i] != cursor.pc)
		i++;
	while (!result && i < note->nr_frames && (u64)note->frames[i++] == cursor.pc)
		result = unwind_cursor__step(&cursor, rule_for(cursor.pc - cursor.after_call));
	return result == UNWIND_END ? i == note->nr_frames :
				      result == UNWIND_SHORT && note->size == sizeof(note->stack);
}

static int compare(const void *a, const void *b)
{
	return strverscmp(a, b);
}

/* Over-aligned and of variable size, for which gcc finds the CFA by an expression. */
static __attribute__((noinline)) void work(int length)
{
	char names[][4] __attribute__((aligned(64))) = { "a10", "a9", "a1" }, text[length];
	struct timespec now;

	qsort(names, ARRAY_SIZE(names), sizeof(*names), compare);
	clock_gettime(CLOCK_MONOTONIC, &now);
	snprintf(text, length, "%s", names[0]);
	__asm__ volatile("" : : "r"(text) : "memory");
}

static void on_signal(int signal)
{
	stepping = true;
	raise(SIGTRAP);
	work(signal);
	stepping = false;
}

TEST(agrees_with_libgcc_at_every_instruction)
{
	const struct unwind_arch *arch = unwind_arch__find("x86_64", false);
	struct sigaction action = { .sa_sigaction = on_step, .sa_flags = SA_SIGINFO };
	void *warm_up;
	int wrong = 0;

	elf_version(EV_CURRENT);
	dl_iterate_phdr(add_image, (void *)arch);
	backtrace(&warm_up, 1);
	stack_top = (char *)environ;
	notes = calloc(max_notes, sizeof(*notes));
	CU_ASSERT_FATAL(notes && !sigaction(SIGTRAP, &action, NULL));
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	raise(SIGUSR1);

	CU_ASSERT(nr_notes > 300);
	for (int i = 0; i < nr_notes; i++)
		wrong += !agrees(arch, &notes[i]);
	CU_ASSERT_EQUAL(wrong, 0);

	while (nr_images--) {
		unwind_table__free(images[nr_images].table);
		elf_end(images[nr_images].elf);
		close(images[nr_images].fd);
	}
	free(notes);
}
#endif
