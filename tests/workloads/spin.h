/* SPDX-License-Identifier: GPL-2.0-only */
/* How the workloads use time. One unit is some tens of milliseconds. */
#ifndef FLAME_TESTS_SPIN_H
#define FLAME_TESTS_SPIN_H

#define FUNCTION __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))

/* A macro, so that it is no frame. The volatile gives a leaf function a frame pointer. */
#define SPIN(units)                                                  \
	do {                                                         \
		volatile unsigned long kept = 1;                     \
		unsigned long state = kept;                          \
                                                                     \
		for (long turn = 0; turn < (units)*8000000L; turn++) \
			state = state * state + 3;                   \
		kept = state;                                        \
	} while (0)

#endif
