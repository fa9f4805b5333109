// SPDX-License-Identifier: GPL-2.0-only
/* A library that is built several times, with -DWORK= naming the function that takes the time. */
#include "spin.h"

FUNCTION void WORK(void)
{
	SPIN(2);
}

void enter(void)
{
	WORK();
}
