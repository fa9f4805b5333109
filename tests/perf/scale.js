// SPDX-License-Identifier: GPL-2.0-only
// Sizes far above real use. Minutes long, so only `make check-scale` and check-all run these.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FOLDED } from './fixtures.js';
import { COMMAND, need, parseFolded, scenario, SYNTH, total } from './harness.js';

const MILLION = 1_000_000;
const SLOW = { timeout: 20 * 60_000 };
const MB = 1024;

/** @repeat samples that cycle through @width^@depth stacks. */
function script(box, { header = '', width, depth, repeat }) {
	const app = box.image(
		'app',
		Array.from({ length: width }, (_, i) => `f${i}`),
	);
	const chain = Array(depth).fill(`${app.at(0)}*${width}`);
	return `header ${header}\nevent sample=callchain\n${app.exec}\nsample chain=u,${chain} repeat=${repeat}`;
}

/** Runs through a real pipe, where perf maps no file, and returns the most memory it held, in KB. */
function peakMemory(box, t, shape, args) {
	need('/usr/bin/time');
	const timed = ['/usr/bin/time', '-o', 'used', '-f', '%M %U %S', ...box.flameCommand('-', args)];
	const input = script(box, { header: 'pipe', ...shape });
	box.output(['sh', '-c', '"$0" | "$@"', SYNTH, ...timed], { input, ...SLOW });
	const [peak, user, system] = box.read('used').split(' ').map(Number);
	t.diagnostic(
		`${shape.repeat} samples: ${Math.round(peak / MB)} MB, ${(user + system).toFixed(1)} s of CPU`,
	);
	return peak;
}

scenario('ten million samples in a file', (box) => {
	const data = box.synth(script(box, { width: 10, depth: 3, repeat: 10 * MILLION }));
	const counts = Object.values(box.counts(data, [], SLOW));
	assert.deepEqual(counts, Array(1000).fill(10_000));
	assert.equal(box.boxes(data, [], SLOW)[0].title, 'all (10,000,000 samples, 100%)');
});

scenario('five million distinct stacks, in memory that grows no faster than they do', (box, t) => {
	const shape = { width: 50, depth: 4 };
	const few = peakMemory(box, t, { ...shape, repeat: MILLION / 2 }, ['-o', 'out.svg']);
	const many = peakMemory(box, t, { ...shape, repeat: 5 * MILLION }, ['-o', 'out.svg']);
	assert.ok(many < 12 * few, `${few} KB, then ${many} KB`);
	assert.ok(fs.readFileSync(box.path('out.svg')).includes('all (5,000,000 samples, 100%)'));

	peakMemory(box, t, { ...shape, repeat: 5 * MILLION }, [...FOLDED, '-o', 'out.folded']);
	assert.equal(box.output(['grep', '-c', ' 250000$', 'out.folded']), '5000000\n');
});

scenario('a live pipe of 100 million samples, in flat memory', (box, t) => {
	const shape = { width: 10, depth: 3 };
	const few = peakMemory(box, t, { ...shape, repeat: 10 * MILLION }, ['-o', 'out.svg']);
	const many = peakMemory(box, t, { ...shape, repeat: 100 * MILLION }, ['-o', 'out.svg']);
	assert.ok(many < few + 8 * MB, `${few} KB, then ${many} KB`);
	const stacks = parseFolded(box.output([COMMAND, 'out.svg', ...FOLDED, '--weight=samples']));
	assert.equal(total(stacks), 100 * MILLION);
});
