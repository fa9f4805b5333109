// SPDX-License-Identifier: GPL-2.0-only
/* Any CFI program over any stack: no bad access, and every walk ends. */
#include <stdlib.h>

#include "../unit/cfi_image.h"

#define STACK_ADDRESS 0x7ff00000

struct input {
	u8 arch, signal, return_column, stack_size;
	u8 program[124];
	u8 regs[64]; /* offsets into the stack */
	u8 stack[256];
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

	/* libdw allocates up to the highest register that is named: keep numbers to two bytes. */
	for (size_t i = 1; i < sizeof(input.program); i++) {
		if (input.program[i - 1] & 0x80)
			input.program[i] &= 0x7f;
	}

	const struct unwind_arch *arch = unwind_arch__find(machines[input.arch % 4], false);

	cfi_image__init(&image, arch, input.program, sizeof(input.program));
	image.cfi.return_column ^= input.return_column & 0x7f;
	if (input.signal & 1)
		image.cfi.augmentation[1] = 'S';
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
