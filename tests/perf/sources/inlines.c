// SPDX-License-Identifier: GPL-2.0-only
/* The label "mark" is in leaf(), inlined into middle(), inlined into outer(). */
static volatile int sink;

static inline __attribute__((always_inline)) void leaf(int value)
{
	sink = value;
	__asm__ volatile("mark: nop; nop");
}

static inline __attribute__((always_inline)) void middle(int value)
{
	leaf(value + sink);
	sink++;
}

static __attribute__((noinline, used)) void outer(int value)
{
	middle(value * sink);
	sink--;
}

int main(int argc, char **argv __attribute__((unused)))
{
	outer(argc);
	return 0;
}
