// SPDX-License-Identifier: GPL-2.0-only
/* A slow division in a loop, an inlined call, a recursion and a call into libc. */
#include <stdlib.h>

static volatile unsigned long divisor = 7, sink;

static inline __attribute__((always_inline)) unsigned long mix(unsigned long value)
{
	return (value ^ value >> 13) * 0x9e3779b97f4a7c15; /* <b>&amp;</b> ]]> */
}

static __attribute__((noinline)) unsigned long divide(unsigned long rounds)
{
	unsigned long sum = 1;

	for (unsigned long i = 0; i < rounds; i++) {
		sum += ~sum / divisor;
		sum = mix(sum);
	}
	return sum;
}

static __attribute__((noinline)) void descend(int depth)
{
	if (depth)
		descend(depth - 1);
	else
		sink = divide(100000);
	sink++;
}

int main(int argc, char **argv)
{
	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 300; left; left--)
		descend(3);
	return 0;
}

/*
 *
 * Far from any code: a secret.
 */
