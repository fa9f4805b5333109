// SPDX-License-Identifier: GPL-2.0-only
// The fixture is what bpftrace 0.17 printed for this script, in an emulated machine:
//   profile:hz:49 /comm == "work"/ {
//     @a[kstack, ustack, comm] = count(); @b[comm, ustack(perf), kstack(perf)] = count();
//     @n = count(); @t[tid] = nsecs; @h = hist(cpu); if (@k++ > 40) { exit(); } }
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { flame, folded } from './command.js';
import { ROOT, scenario, total } from './harness.js';

const FILE = path.join(ROOT, 'tests/fixtures/bpftrace.txt');

scenario("bpftrace's maps hold the same stacks, whatever their keys' order and mode", (box) => {
	const stacks = folded(box, [FILE, '--all', '--event=@a']);

	assert.equal(total(stacks), Number(fs.readFileSync(FILE, 'utf8').match(/^@n: (\d+)/m)[1]));
	assert.equal(total(stacks, /^work;0x\w+;main;spin$/), 40);
	assert.equal(total(stacks, /;spin;asm_sysvec_apic_timer_interrupt_\[k\];.*;__schedule_\[k\]$/), 1);
	assert.deepEqual(folded(box, [FILE, '--all', '--event=@b']), stacks);
	assert.match(flame(box, [FILE, '--format=folded']).stderr, /holds @a, and not @b\. /);
});
