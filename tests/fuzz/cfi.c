// SPDX-License-Identifier: GPL-2.0-only
/* Any CFI program over any stack: no bad access, and every walk ends. */
#include <stdlib.h>

#include "../unit/cfi_image.h"

#define STACK_ADDRESS 0x7ff00000

#define SIGNAL_FRAME 1
#define SEARCH_TABLE 2
#define DEBUG_FRAME 4

struct input {
	u8 arch, flags, return_column, stack_size;
	u8 program[124];
	u8 regs[64]; /* offsets into the stack */
	u8 stack[256];
	struct {
		u16 offset;
		u8 bits;
	} flips[8]; /* in the search table and the CFI */
};

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

static void walk(const struct unwind_arch *arch, struct unwind_table *table,
		 const struct unwind_sample *sample)
{
	struct unwind_cursor cursor;
	const struct unwind_rule *rules[8];
	u32 steps = 0;

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		rules[i] =
			unwind_table__rule(table, CFI_IMAGE_CODE + (i ? i - 1 : CFI_IMAGE_COVERED));
		if (!rules[i])
			return;
		unwind__leaf_caller(arch, sample, rules[i]);
	}
	if (!unwind_cursor__init(&cursor, arch, sample))
		abort();
	while (unwind_cursor__step(&cursor, rules[cursor.pc % ARRAY_SIZE(rules)]) == UNWIND_MORE) {
		if (++steps > 1000000)
			abort();
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const char *const machines[] = { "x86_64", "i686", "aarch64", "riscv64" };
	struct input input = { 0 };
	struct cfi_image image;
	u64 regs[64];

	memcpy(&input, data, size < sizeof(input) ? size : sizeof(input));

	const struct unwind_arch *arch = unwind_arch__find(machines[input.arch % 4], false);

	cfi_image__init(&image, arch, input.program, sizeof(input.program));
	image.cfi.return_column ^= input.return_column & 0x7f;
	if (input.flags & SIGNAL_FRAME)
		image.cfi.augmentation[1] = 'S';
	if (input.flags & DEBUG_FRAME)
		cfi_image__use_debug_frame(&image);
	else if (input.flags & SEARCH_TABLE)
		cfi_image__add_table(&image);
	for (size_t i = 0; i < ARRAY_SIZE(input.flips); i++) {
		size_t start = offsetof(struct cfi_image, table);

		((u8 *)&image)[start + input.flips[i].offset % (sizeof(image) - start)] ^=
			input.flips[i].bits;
	}
	for (size_t i = 0; i < ARRAY_SIZE(regs); i++)
		regs[i] = STACK_ADDRESS + input.regs[i];

	/* On the heap and of its exact size, so that a read past either end is seen. */
	size_t stack_size = sizeof(input.stack) - input.stack_size;
	u8 *stack = malloc(stack_size);
	Elf *elf = cfi_image__open(&image);
	struct unwind_table *table = unwind_table__new(arch, elf, NULL, NULL);

	if (stack && table) {
		memcpy(stack, input.stack, stack_size);
		walk(arch, table, &(struct unwind_sample){ UINT64_MAX, regs, stack, stack_size });
	}
	unwind_table__free(table);
	elf_end(elf);
	free(stack);
	return 0;
}
