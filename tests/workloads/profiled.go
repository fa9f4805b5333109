// SPDX-License-Identifier: GPL-2.0-only
// Writes its own CPU and heap profiles. It has an inlined function, and a label.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
)

var sink uint64
var kept [][]byte

func mix(x uint64) uint64 { return x*x/3 + x>>3 }

//go:noinline
func spin(rounds int) {
	for i := 0; i < rounds; i++ {
		sink = mix(sink + 7)
	}
}

//go:noinline
func keep() { kept = append(kept, make([]byte, 1<<20)) }

//go:noinline
func waste() { kept[0] = make([]byte, 1<<16) }

func main() {
	cpu, _ := os.Create("cpu.pprof")
	heap, _ := os.Create("heap.pprof")

	pprof.StartCPUProfile(cpu)
	spin(5e7)
	pprof.Do(context.Background(), pprof.Labels("route", "/cart"), func(context.Context) { spin(1e8) })
	pprof.StopCPUProfile()
	for i := 0; i < 200; i++ {
		if i%10 == 0 {
			keep()
		}
		waste()
	}
	runtime.GC()
	pprof.WriteHeapProfile(heap)
}
