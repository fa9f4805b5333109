// SPDX-License-Identifier: GPL-2.0-only
/* Functions whose names have the characters at which text tools cut. Each is called by main. */
#include "spin.h"

enum axis {
	ACROSS,
	DOWN
};

template <typename Signature> struct pool {
	FUNCTION void operator()()
	{
		SPIN(1);
	}
};

template <axis Axis> struct grid {
	FUNCTION static void step()
	{
		SPIN(1);
	}
};

struct handle {
	FUNCTION handle *operator->()
	{
		SPIN(1);
		return this;
	}
};

namespace
{
FUNCTION void parse()
{
	SPIN(1);
}
} // namespace

int main()
{
	pool<void(int)>()();
	grid<DOWN>::step();
	handle().operator->();
	parse();
	return 0;
}
