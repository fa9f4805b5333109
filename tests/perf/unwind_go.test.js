// SPDX-License-Identifier: GPL-2.0-only
import { assertLikely, assertMost, need, scenario, total } from './harness.js';

scenario('Go: stacks on the thread\'s own stack are whole, though its CFI goes on', (box) => {
	need('go');
	box.write('main.go', `package main
		import "runtime"
		import "time"
		func main() {
			for i := 0; i < 1000000; i++ {
				time.Now()
				if i%10000 == 0 { runtime.GC() }
			}
		}`);
	box.output(['go', 'build', '-o', 'app', 'main.go'], { env: { CGO_ENABLED: '0' } });

	const stacks = box.counts(box.record([box.path('app')], ['--call-graph', 'dwarf']));

	assertMost(stacks, /;runtime\.gcDrain/, /^app;runtime\.systemstack/, 0.9);
	assertMost(stacks, /time\.now|nanotime1/, /^app;(time\.now|runtime\.nanotime1)/, 0.9);
	assertLikely(total(stacks, /\[truncated\]/) < total(stacks) / 10, JSON.stringify(stacks));
});
