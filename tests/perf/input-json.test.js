// SPDX-License-Identifier: GPL-2.0-only
// Reading JSON: the profiles of a real Node.js, and our own speedscope files.
import assert from 'node:assert/strict';
import { assertFails, COMMAND, counts, flame, folded, output, recording } from './command.js';
import { assertLikely, FLAME, need, parseSvg, scenario, total } from './harness.js';

const PROGRAM = `
	function spin(ms) { for (const end = Date.now() + ms; Date.now() < end; ); }
	function second() { spin(100); }
	function first() { spin(100); }
	first(); second(); first();`;

scenario('the .cpuprofile of node --cpu-prof keeps each sample, and their order', (box) => {
	need('xmllint');
	box.sampled = true;
	box.output([process.execPath, '--no-opt', '--cpu-prof', '--cpu-prof-name=a.cpuprofile', box.write('app.js', PROGRAM)]);

	const { nodes, samples, timeDeltas, startTime, endTime } = JSON.parse(box.read('a.cpuprofile'));
	const callers = new Map(nodes.flatMap((node) => (node.children ?? []).map((id) => [id, node])));
	const names = (node) => (node ? [...names(callers.get(node.id)), node.callFrame.functionName] : []);
	const stacks = samples.map((id) => names(nodes.find((node) => node.id === id)));
	const ours = counts(box, ['a.cpuprofile']);

	assert.equal(total(ours), samples.length);
	for (const name of ['first', 'second', 'spin']) {
		const expected = stacks.filter((stack) => stack.includes(name)).length;
		assertLikely(expected > 0, `no sample in ${name}`);
		assert.equal(total(ours, new RegExp(`;${name}(;|$)`)), expected, name);
	}
	assert.equal(total(folded(box, ['a.cpuprofile'])), 1000 * (endTime - startTime - timeDeltas[0]));
	assert.match(output(box, ['a.cpuprofile', '--srcline', '--format=folded']), /;first:app\.js:4;spin:app\.js:2/);

	const chart = parseSvg(flame(box, ['a.cpuprofile', '--flamechart', '--static']).bytes);
	const order = chart.map(({ title }) => title.split(' ')[0]).filter((name) => /^(first|second)$/.test(name));
	assert.deepEqual(order.filter((name, i) => name !== order[i - 1]), ['first', 'second', 'first']);
});

scenario('our own speedscope file gives back its threads and weights', (box) => {
	const data = recording(box);
	output(box, [data, '-o', 'a.speedscope.json']);

	for (const args of [[], ['--by=tid'], ['--weight=samples']])
		assert.deepEqual(folded(box, ['a.speedscope.json', ...args]), folded(box, [data, ...args]));
	output(box, ['-o', 'b.speedscope.json'], { input: 'a;b 0.25\na;c 3\n' });
	assert.equal(output(box, ['b.speedscope.json', '--format=folded']), 'a;b 0.25\na;c 3\n');
});

scenario('the JSON library stays out of flame.so, which names the way to compare with JSON', (box) => {
	const data = recording(box);
	const links = (file) => /yajl/.test(box.output(['readelf', '-W', '--dynamic', '--syms', file]));
	output(box, [data, '--format=speedscope', '-o', 'a.json']);

	assert.deepEqual([links(COMMAND), links(FLAME)], [true, false]);
	assert.match(box.flame(data, ['--diff=a.json']).stderr, /a\.json is a speedscope profile.*perf flame --diff/);
});

scenario('the formats that we write and do not read are named', (box) => {
	const data = recording(box);

	for (const format of ['firefox', 'chrome', 'callgrind']) {
		output(box, [data, `--format=${format}`, '-o', 'out']);
		assertFails(flame(box, ['out']), 1, new RegExp(`out is a ${format} .*open it in`, 'i'));
	}
});
