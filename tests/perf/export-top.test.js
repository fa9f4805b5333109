// SPDX-License-Identifier: GPL-2.0-only
import assert from 'node:assert/strict';
import { convert, HOSTILE, recording } from './exports.js';
import { BUILD, need, PERF, scenario } from './harness.js';

const cells = (text) => text.split('\n').map((line) => line.trim().split(/ {2,}/));
const rowOf = (text, name) => cells(text).find((row) => row.includes(name));

scenario('top: self and total, with recursion counted once', (box) => {
	const { stdout } = convert(box, recording(box), 'top');

	assert.deepEqual(cells(stdout).slice(0, 6), [
		['cpu-clock: 10 samples, 10.00 ms'],
		[''],
		['Self%', 'Self', 'Total%', 'Total', 'Samples', 'Function', 'Image'],
		['40.00%', '4.00 ms', '40.00%', '4.00 ms', '4', 'leaf', 'app'],
		['30.00%', '3.00 ms', '30.00%', '3.00 ms', '3', HOSTILE, 'app'],
		['20.00%', '2.00 ms', '60.00%', '6.00 ms', '2', 'walk', 'app'],
	]);
	assert.equal(rowOf(stdout, 'Worker "1"')[2], '30.00%');
});

scenario('top: --event, --weight, --by and filters apply', (box) => {
	const data = recording(box, { twoEvents: true });
	const top = (...args) => convert(box, data, 'top', args).stdout;

	assert.match(convert(box, data, 'top').notices[0].text, /left out.*page-faults/);
	assert.equal(rowOf(top('--event=page-faults'), 'bad\ufffd\ufffd[2Jbyte')[1], '100');
	assert.deepEqual(rowOf(top('--weight=samples'), 'walk').slice(0, 4), ['20.00%', '2', '60.00%', '6']);
	assert.equal(rowOf(top('--by=tid'), 'app-100/100')[2], '70.00%');
	assert.equal(rowOf(top('--hide=leaf'), 'walk')[0], '60.00%');
});

scenario('top: self shares are those of perf report', (box) => {
	const data = box.record([box.compile('tree.c')]);
	const { stdout } = convert(box, data, 'top', ['--no-inline']);
	const report = box.output([PERF, 'report', '-i', data, '--stdio', '--no-children', '-g', 'none',
		'--sort', 'sym', '--dsos', 'tree', '--percentage', 'absolute']);
	const rows = Array.from(report.matchAll(/^ *([\d.]+)% +\[\.\] (\w+) *$/gm));

	assert.ok(rows.length > 1, report);
	for (const [, share, name] of rows.filter((row) => !row[2].startsWith('0x')))
		assert.ok(Math.abs(parseFloat(rowOf(stdout, name)[0]) - share) < 0.011, name);
});

scenario('top: with --diff, what got slower is first', (box) => {
	const old = box.write('old.folded', 'main;a 500\nmain;b 400\nmain;c 100\n');
	const now = box.write('new.folded', 'main;a 300\nmain;b 299\nmain;c 401\n');
	const rows = cells(box.output([`${BUILD}/perf-flame`, '--format=top', '--diff', old, now]));

	assert.deepEqual(rows[5].slice(0, 7), ['+30.10%', '10.00%', '40.10%', '+30.10%', '10.00%', '40.10%', 'c']);
	assert.deepEqual(rows[5].slice(7), ['+301%', '100', '401', '+301%', '100', '401']);
	assert.deepEqual(rows[8].slice(3, 7), ['~+0.00%', '100.00%', '100.00%', 'main']);
});

scenario('top: lines are cut to the terminal, wide characters too', (box) => {
	need('script');
	box.write('in.folded', `${'世'.repeat(80)} 5\n${Array.from({ length: 50 }, (_, i) => `f${i} 1\n`).join('')}`);

	const command = 'stty cols 50; "$TOOL" -q --format=top in.folded';
	const text = box.output(['script', '-qec', command, '/dev/null'], { env: { TOOL: `${BUILD}/perf-flame` } });
	const widths = text.split('\r\n').map((line) => line.replaceAll('世', 'xx').length);

	assert.match(text, /世\.\.\r\n[^]*and 21 more/);
	assert.ok([49, 50].includes(Math.max(...widths)), text);
});

scenario('top: --sort orders by total or by name', (box) => {
	const data = recording(box);
	const first = (sort) => cells(convert(box, data, 'top', [`--sort=${sort}`]).stdout).slice(3, 5).map((row) => row[5]);

	assert.deepEqual(first('total'), ['main', 'walk']);
	assert.deepEqual(first('name'), ['leaf', 'main']);
});

scenario('top: a name that must be cut keeps its last part', (box) => {
	need('script');
	box.write('in', '<core::slice::iter::Iter<T> as core::iter::traits::iterator::Iterator>::fold 5\n');

	const command = 'stty cols 50; "$TOOL" -q --format=top in';
	const text = box.output(['script', '-qec', command, '/dev/null'], { env: { TOOL: `${BUILD}/perf-flame` } });

	assert.match(text, / {2}iter::Iter::fold\r\n/);
});
