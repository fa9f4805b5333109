// SPDX-License-Identifier: GPL-2.0-only
// Shop.Hot.Outer;Shop.Hot.Inner
using System;
using System.Runtime.CompilerServices;

namespace Shop;

static class Hot {
	// Compiled at once, so that no frame is replaced while it runs.
	const MethodImplOptions Plain =
		MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization;

	[MethodImpl(Plain)]
	static long Inner(long state) {
		for (int turn = 0; turn < 1000000; turn++)
			state = state * state + 3;
		return state;
	}

	[MethodImpl(Plain)]
	static long Outer(long state) {
		for (int turn = 0; turn < 1500; turn++)
			state = Inner(state);
		return state;
	}

	static void Main() => Console.WriteLine(Outer(1));
}
