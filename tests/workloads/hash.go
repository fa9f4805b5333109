// SPDX-License-Identifier: GPL-2.0-only

// main.main;main.checksum;main.round;main.leafHash, where main.round is inlined and
// main.leafHash makes no frame.
package main

//go:noinline
func leafHash(state uint64) uint64 {
	for turn := 0; turn < 100000; turn++ {
		state = state*state + 3
	}
	return state
}

func round(state uint64) uint64 { return leafHash(state) + 1 }

//go:noinline
func checksum(state uint64) uint64 {
	for turn := 0; turn < 3000; turn++ {
		state = round(state)
	}
	return state
}

func main() { checksum(1) }
