// SPDX-License-Identifier: GPL-2.0-only
// perf flame on a real arm64 kernel, with signed return addresses.
import { assertMost } from '../perf/harness.js';
import { assertSpin, assertWaits, assertWakers } from './checks.js';
import { testsIn } from './guest.js';

const test = testsIn('aarch64');

test('DWARF stacks are whole', async (guest) => {
	assertSpin((await guest.flame('-F 99 -- planted spin')).stacks, 'planted;_start;.*');
});

test('frame pointers, with the caller of a leaf from the link register', async (guest) => {
	assertSpin((await guest.flame('-F 99 --call-graph fp -- planted spin')).stacks);
});

test('DWARF stacks pass a frame that holds SVE registers', async (guest) => {
	const { stacks } = await guest.flame('-F 99 -- planted vectors');
	assertMost(stacks, /;leaf$/, /^planted;_start;.*;main;vectors;spin;/, 0.95);
});

test('--wakers', async (guest) => {
	const result = await guest.flame('--wakers -- planted waits 5');
	assertWaits(result);
	assertWakers(result.stacks, 'el(0t|1h)_64_irq');
});
