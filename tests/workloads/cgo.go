// SPDX-License-Identifier: GPL-2.0-only

// main.main;main.compress;...;c_outer;c_inner, from Go into C.
package main

/*
__attribute__((noinline)) unsigned long c_inner(unsigned long state)
{
	for (int turn = 0; turn < 100000; turn++)
		state = state * state + 3;
	return state;
}

__attribute__((noinline)) unsigned long c_outer(unsigned long state)
{
	for (int turn = 0; turn < 3000; turn++)
		state = c_inner(state);
	return state;
}
*/
import "C"

//go:noinline
func compress() uint64 { return uint64(C.c_outer(1)) }

func main() { compress() }
