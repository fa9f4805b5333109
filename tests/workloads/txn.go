// SPDX-License-Identifier: GPL-2.0-only

// main.main;main.(*Txn).Commit;main.mix;main.step, where main.mix is inlined
package main

type Txn struct{ state uint64 }

//go:noinline
func step(state uint64) uint64 {
	var history [4]uint64
	for turn := uint64(0); turn < 30000000; turn++ {
		state = state*state + 3
		history[turn%4] = state
	}
	return history[state%4]
}

func mix(state uint64) uint64 { return step(state) + 1 }

//go:noinline
func (txn *Txn) Commit() { txn.state = mix(txn.state) }

func main() { new(Txn).Commit() }
