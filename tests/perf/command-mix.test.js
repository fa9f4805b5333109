// SPDX-License-Identifier: GPL-2.0-only
// Inputs and options that do not quite fit together, and the habits of other tools' users.
import assert from 'node:assert/strict';
import zlib from 'node:zlib';
import { assertFails, counts, flame, folded, output, RECORDED, recording } from './command.js';
import { parseSvg, scenario } from './harness.js';

const sample = (comm, event, name) => `${comm} 1 1.0: 5 ${event}:\n\t1 ${name} (/x)\n\n`;

scenario('folded text of periods or samples adds to a recording, in any order', (box) => {
	recording(box, 'a.data');
	for (const [number, kind] of [
		[2000, 'periods'],
		[2, 'samples'],
	]) {
		box.write('b.folded', `app;main;work ${number}\n`);
		for (const inputs of [
			['a.data', 'b.folded'],
			['b.folded', 'a.data'],
		]) {
			const { stdout, stderr } = flame(box, [...inputs, '--format=folded']);

			assert.equal(stdout, 'app;main;work 5000\nhelper;main;rest 1000\n');
			assert.ok(stderr.includes(`added as ${kind} of cpu-clock`), stderr);
			assert.deepEqual(
				parseSvg(flame(box, inputs).bytes)
					.map(({ title }) => title)
					.filter((t) => /^(all|app) /.test(t)),
				['all (6 samples, 100%)', 'app (5 samples, 83.33%)'],
			);
		}
	}
});

scenario('an input of another event is not left out of the picture unseen', (box) => {
	box.write('a.txt', sample('a', 'cycles', 'f'));
	box.write('b.txt', sample('a', 'cpu-clock', 'g'));

	assert.match(
		flame(box, ['a.txt', 'b.txt', 'a.txt', 'a.txt']).stderr,
		/^flame: 25\.0% .* without cycles.*\n$/,
	);
	assert.equal(flame(box, ['a.txt', 'a.txt']).stderr, '');
});

scenario('a comparison adds only to comparisons', (box) => {
	box.write('two', 'a 1 2\nb 3 4\n');
	box.write('one', 'a 5\n');

	assertFails(flame(box, ['two', 'one']), 1, /only they are a comparison/);
	assertFails(flame(box, ['one', 'two']), 1, /only it is a comparison/);
	assert.equal(output(box, ['two', 'two', '--format=folded']), 'a 2 4\nb 6 8\n');
});

scenario('a root frame that the samples lack is told of, for as long as it is asked for', (box) => {
	output(box, [recording(box, 'a.data'), '-o', 'a.svg']);
	for (const key of ['cpu', 'field:size'])
		assert.ok(
			flame(box, ['a.svg', `--by=${key}`, '-o', 'b.svg']).stderr.includes(
				`100% of the samples get no root frame from --by ${key}`,
			),
		);
	assert.equal(flame(box, ['b.svg']).stderr.match(/no root frame/g).length, 1);
	assert.doesNotMatch(flame(box, ['b.svg', '--by=comm']).stderr, /no root frame/);
	assert.doesNotMatch(flame(box, ['a.data', '--by=cpu']).stderr, /no root frame/);
	assert.match(box.flame('a.data', ['--by=file']).stderr, /no root frame from --by file/);
});

scenario('an SVG of several files keeps them apart when --by file is given again', (box) => {
	box.write('x', 'a 1\n');
	box.write('y', 'a 2\n');
	output(box, ['x', 'y', '--by=file', '-o', 'both.svg']);

	assert.deepEqual(folded(box, ['both.svg', '--by=file']), { 'x;a': 1, 'y;a': 2 });
	assert.deepEqual(folded(box, ['both.svg', 'x', '--by=file']), { 'both.svg;a': 3, 'x;a': 1 });
});

scenario('text without periods is not added to text with them, and a notice says so', (box) => {
	box.write('with.txt', sample('a', 'cycles', 'f'));
	box.write('without.txt', sample('a', 'cycles', 'g').replace(': 5 ', ': ').repeat(3));
	const { stdout, stderr } = flame(box, ['with.txt', 'without.txt', '--format=folded']);

	assert.equal(stdout, 'a;f 5\n');
	assert.match(stderr, /75(\.0)?% .* do not weigh cycles in cycles/);
});

scenario('a flame chart tells of samples that have no time', (box) => {
	box.write('timed.txt', sample('a', 'cycles', 'f'));
	flame(box, ['--timeline=0', '-o', 'timeless.svg'], { input: sample('a', 'cycles', 'g').repeat(3) });

	assert.equal(flame(box, ['timed.txt', '--flamechart']).stderr, '');
	assert.match(flame(box, ['timed.txt', '-', '--flamechart'], { input: 'a 1\n' }).stderr, /Leave out --flamechart/);
	assert.match(
		flame(box, ['timed.txt', 'timeless.svg', '--flamechart']).stderr,
		/75(\.0)?% .* have no time/,
	);
});

scenario('a choice of threads that changes the event says so', (box) => {
	const input = sample('a', 'cycles', 'f') + sample('b', 'faults', 'g');

	assert.match(flame(box, ['--comms=b'], { input }).stderr, /no samples of cycles/);
	assert.match(flame(box, ['--comms=c'], { input }).stderr, /Check --pid, --tid and --comms/);
	assertFails(flame(box, ['--focus=^a$'], { input }), 1, /to choose threads, use --comms/);
	assert.equal(flame(box, ['--comms=a'], { input }).stderr, '');
	assert.equal(flame(box, ['--comms=b', '--event=faults'], { input }).stderr, '');
});

scenario('a choice of threads leaves no name of the others in the SVG', (box) => {
	const input = sample('wanted', 'cycles', 'shown') + sample('private', 'cycles', 'secret');
	const [, base64] = /"flame-profile">([^<]*)/.exec(flame(box, ['--comms=wanted'], { input }).stdout);
	const stored = zlib.inflateSync(Buffer.from(base64, 'base64').subarray(12)).toString();

	assert.deepEqual(stored.match(/wanted|shown|private|secret/g).sort(), ['shown', 'wanted']);
});

scenario('an event is found without the modifiers inside its slashes', (box) => {
	const input = sample('a', 'faults', 'f') + sample('a', 'cpu_core/cycles:ppp/', 'g');

	assert.deepEqual(folded(box, ['--event=cycles'], { input }), { 'a;g': 5 });
});

scenario('--time and a stored --flamechart leave a comparison possible', (box) => {
	output(box, [recording(box, 'a.data'), '--flamechart', '-o', 'a.svg']);
	const times = box.script('a.data', ['-Ftime', '--ns']).match(/\d+\.\d+/g);
	const plain = ['--no-normalize', '--weight=samples', '--format=folded'];

	for (const old of ['a.data', 'a.svg'])
		assert.equal(
			output(box, ['--diff', old, 'a.data', `--time=${times[3]},`, ...plain]),
			'app;main;work 3 0\nhelper;main;rest 1 1\n',
		);
	assert.match(output(box, ['--diff=a.svg', 'a.svg']), /<title>work \(3 samples, 75\.00%; 0\.00%\)/);
	output(box, ['a.svg', '--timeline=0', '-o', 'b.svg']);
	assert.deepEqual(counts(box, ['b.svg']), RECORDED);
});

scenario('the short flags and literal names of other tools work', (box) => {
	box.write('old', 'a;0x1 1\nb 1\n');
	box.write('new', 'a;0x2 3\nb 1\n');

	for (const flags of [['-ns'], ['-n', '-s']])
		assert.equal(output(box, ['--format=folded', '--diff=old', ...flags, 'new']), 'a;0x... 2 3\nb 2 1\n');
	assert.deepEqual(folded(box, ['-n', '4', '--total=0', '-s', 'old', 'new']), { 'a;0x...': 4, b: 2 });
	assert.deepEqual(folded(box, ['--base=read_[k]'], { input: 'a;read_[k];b 1\nc 2\n' }), { 'read;b': 1 });
	for (const flags of [['-i'], ['-i', '--title=T']]) assertFails(flame(box, flags), 2, /--inverted/);
	assertFails(flame(box, ['--completions=csh']), 2, /bash or zsh/);
});
