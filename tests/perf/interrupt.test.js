// SPDX-License-Identifier: GPL-2.0-only
// Ctrl-C: the normal end of a live pipe, and a partial result for a file.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { FOLDED, shellWords, SMALL, small, smallApp } from './fixtures.js';
import { assertLikely, parseFolded, scenario, total } from './harness.js';

const COUNTS = [...FOLDED, '--weight=samples'];

async function until(run, condition) {
	while (!condition()) {
		assert.equal(run.child.exitCode ?? run.child.signalCode, null, run.seen.stderr);
		await sleep(10);
	}
}

/* perf prints a mapping as it reaches it, which tells a test how far it has come. */
const SHOW_MAPS = { perfArgs: ['--show-mmap-events'] };

scenario('Ctrl-C while reading a file: marked partial, and a failure', async (box) => {
	const app = smallApp(box);
	const lap = `sample chain=${app.chain('main')}\nround\n${app.mmap}\n`;
	const data = box.synth(`event sample=callchain\n${app.exec}\n${lap.repeat(10_000)}`);
	box.write('out', 'old');

	// With nobody reading what it prints, perf stops in the middle of the file.
	const run = box.start(box.flameCommand(data, [...COUNTS, '-o', 'out'], SHOW_MAPS));
	await new Promise((resolve) => run.child.stderr.once('data', resolve));
	run.signal('SIGINT');

	const { status, signal, stderr } = await run.done;
	assert.ok(signal ?? status);
	assert.match(stderr, /flame: .*(partial|interrupted)/i);
	assert.equal(box.read('out'), 'old');
	const read = total(parseFolded(box.read('out.partial')));
	assert.ok(read > 0 && read < 10_000, `${read} samples`);
});

scenario('Ctrl-C on a pipe loses neither queued samples nor those still to come', async (box) => {
	const app = smallApp(box);
	const more = `sample chain=${app.chain('main')} repeat=20000`;
	const bytes = fs.readFileSync(small(box, { header: 'pipe', more }));
	box.output(['mkfifo', 'pipe']);
	const run = box.start(['sh', '-c', 'exec "$@" < pipe', 'sh', ...box.flameCommand('-', COUNTS)]);

	// A write that is larger than the pipe returns only when perf is reading samples.
	const pipe = fs.openSync(box.path('pipe'), 'w');
	const half = bytes.length >> 1;
	fs.writeFileSync(pipe, bytes.subarray(0, half));
	run.signal('SIGINT');
	fs.writeFileSync(pipe, bytes.subarray(half));
	fs.closeSync(pipe);

	const { status, stdout, stderr } = await run.done;
	assert.equal(status, 0, stderr);
	assert.deepEqual(parseFolded(stdout), { ...SMALL, 'app;main': 20000 });
	assert.doesNotMatch(stderr, /partial/i);
});

scenario(
	'Ctrl-C on perf record | perf script draws every sample that was recorded',
	async (box) => {
		const record = [
			...box.recordCommand(['-g', '-o', '-']),
			box.compile('edges.c'),
			'until_stopped',
			'busy',
		];
		const pipeline = `trap : INT; ${shellWords(record)} | tee -i saved | ${shellWords(box.flameCommand('-', COUNTS))}`;
		const run = box.start(['sh', '-c', pipeline]);
		await until(run, () => run.seen.stderr.includes('busy'));
		run.signal('SIGINT');

		const { status, stdout, stderr } = await run.done;
		assert.equal(status, 0, stderr);
		const stacks = parseFolded(stdout);
		assert.equal(total(stacks), box.sampleCount('saved'));
		assertLikely(total(stacks, /;until_stopped;work$/) > 0, stdout);
	},
);
