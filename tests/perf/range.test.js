// SPDX-License-Identifier: GPL-2.0-only
// --range.
import assert from 'node:assert/strict';
import { assertFails, counts, flame, folded, output } from './command.js';
import { scenario } from './harness.js';

const at = (ms) => `time=${(5000 + ms) * 1e6}`;

/** A sample every 10 ms: for a second in start, then for two in work. */
function phases(box, name = 'in.data') {
	const app = box.image('app', ['start', 'work']);
	const samples = Array.from({ length: 300 }, (_, i) => `sample ${at(i * 10)} period=10000000 chain=${app.chain(i < 100 ? 'start' : 'work')}`);
	return box.synth(`event name=cpu-clock sample=callchain\ncomm name=app\n${app.mmap}\n${samples.join('\n')}`, name);
}

scenario('--range counts from the first sample, in any input that has times', (box) => {
	const data = phases(box);
	output(box, [data, '-o', 'in.svg']);
	box.write('in.txt', box.script(data));
	const kept = { 'app;start': 50, 'app;work': 20 };

	for (const input of [data, 'in.svg', 'in.txt']) assert.deepEqual(counts(box, [input, '--range=0.5-1.2']), kept);
	assert.deepEqual(box.counts(data, ['--range=500ms-1.2s']), kept);
	assert.deepEqual(counts(box, ['in.svg', '--range=-1']), { 'app;start': 100 });
	assert.deepEqual(counts(box, ['in.svg', '--range=2.5-']), { 'app;work': 50 });
	assert.deepEqual(counts(box, ['in.svg', '--range=0.5-1.2', '--focus=work']), { 'app;work': 20 });
});

scenario('--range cuts a baseline too, but not a second time', (box) => {
	output(box, [phases(box), '--range=0.5-1.2', '-o', 'cut.svg']);
	for (const baseline of ['in.data', 'cut.svg'])
		assert.equal(
			output(box, ['--diff', baseline, 'in.data', '--range=0.5-1.2', '--format=folded', '--weight=samples', '--no-normalize']),
			'app;start 50 50\napp;work 20 20\n',
		);
	assert.ok(counts(box, ['cut.svg', 'in.data', '--range=0.5-1.2'])['app;work'] <= 40);
});

scenario('--range cuts a wait at its edges', (box) => {
	const app = box.image('app', ['nap']);
	const nap = (from, to) => `sample ${at(from)} chain=${app.chain('nap')}\nswitch out ${at(from)}\nswitch ${at(to)}`;
	const data = box.synth(`event name=context-switches period=1 sample=callchain switches
		comm name=app\n${app.mmap}\n${nap(0, 100)}\n${nap(200, 900)}`);

	assert.deepEqual(folded(box, [data, '--off-cpu', '--range=70ms-250ms']), { 'app;nap;[asleep]': 80e6 });
});

scenario('a range that cannot be had says why', (box) => {
	const data = phases(box);
	for (const range of ['', '3', '2-1', '1-1', 'a-b', '1,2', '1-2-3', '-1-2', '1-nan', '1--2'])
		assertFails(flame(box, [data, `--range=${range}`]), 2, /two times in order/);
	assertFails(flame(box, [data, '-q', '--range=5-6']), 1, /from 0 to 2.99 s/);
	assertFails(flame(box, [data, '-q', '--range=0-1', '--timeline=0']), 1, /no timeline/);
	assertFails(flame(box, ['--range=0-1', '--flamechart'], { input: 'a 1\n' }), 1, /no timeline/);
	assert.match(flame(box, [data, '--range=0-1', '--timeline=50']).stderr, /--range is an estimate/);
});
