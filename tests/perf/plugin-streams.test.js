// SPDX-License-Identifier: GPL-2.0-only
// What flame.so does with the standard output and the --time that perf was given.
import assert from 'node:assert/strict';
import { assertFails, flame, onTerminal, shell } from './command.js';
import { recording } from './exports.js';
import { shellWords } from './fixtures.js';
import { scenario } from './harness.js';

const line = (box, ...args) => shellWords(box.flameCommand(recording(box, { twoEvents: true }), ['-q', ...args]));

scenario("flame.so knows the terminal behind perf's pager", (box) => {
	const paged = (...args) => onTerminal(box, `PERF_PAGER='sed s/^/paged:/' ${line(box, ...args)}`).stdout;

	assert.match(paged('--format=tree'), /^paged:100\.00%.*█.* all\r$/m);
	assert.match(paged('--format=folded', '--event=page-faults'), /^paged:.*;bad\ufffd\ufffd\[2Jbyte 100\r$/m);
});

scenario('flame.so needs no standard output to write a file', (box) => {
	assert.equal(shell(box, `${line(box, '-o', 'y.svg')} >&-`).status, 0);
	assert.match(box.read('y.svg'), /<title>leaf/);
	assertFails(shell(box, `${line(box)} >&-`), 1, /cannot write the output/);
});

scenario('a --time that misses the recording points to --range', (box) => {
	const data = recording(box);

	assertFails(flame(box, [data, '-q', '--time=0.001,0.5']), 1, /perf's clock.*--range/);
	assertFails(box.flame(data, [], { perfArgs: ['--time', '0.001,0.5'] }), 1, /perf's clock.*--range/);
	assert.doesNotMatch(flame(box, [data, '--comms=none']).stderr, /--range/);
});
