// SPDX-License-Identifier: GPL-2.0-only
/*
 * main;parse;scan                          3 units
 * main;render;layout;measure;draw          2, where layout and measure are inlined
 * main;render;blend                        1, where blend is inlined
 */
#include "spin.h"

FUNCTION void scan(void)
{
	SPIN(3);
}

FUNCTION void parse(void)
{
	scan();
}

FUNCTION void draw(void)
{
	SPIN(2);
}

INLINE void measure(void)
{
	draw();
}

INLINE void layout(void)
{
	measure();
}

INLINE void blend(void)
{
	SPIN(1);
}

FUNCTION void render(void)
{
	layout();
	blend();
}

int main(void)
{
	parse();
	render();
	return 0;
}
