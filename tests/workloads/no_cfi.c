// SPDX-License-Identifier: GPL-2.0-only
/* main;generated;work, where "generated" has a frame pointer but no unwind table, as JIT code. */
#include "spin.h"

void generated(void);

__asm__(".text\n"
	".type generated, @function\n"
	"generated:\n"
	"	push %rbp\n"
	"	mov %rsp, %rbp\n"
	"	sub $64, %rsp\n"
	"	call work\n"
	"	leave\n"
	"	ret\n"
	".size generated, . - generated\n");

FUNCTION void work(void)
{
	SPIN(2);
}

int main(void)
{
	generated();
	return 0;
}
