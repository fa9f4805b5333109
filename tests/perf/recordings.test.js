// SPDX-License-Identifier: GPL-2.0-only
// Public recordings from other machines and other versions of perf.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { RECORDINGS, scenario, skip, total } from './harness.js';

const FORCE = { perfArgs: ['-f'] };

function recording(name) {
	return RECORDINGS ? path.join(RECORDINGS, name) : skip('RECORDINGS is not set');
}

const table = RECORDINGS ? fs.readFileSync(recording('expected.tsv'), 'utf8') : '';
const rows = table
	.trim()
	.split('\n')
	.slice(1)
	.map((line) => line.split('\t'));

scenario('every public recording has expected values', () => {
	const files = fs.readdirSync(recording('.')).filter((name) => name.endsWith('.data'));
	assert.deepEqual(new Set(files), new Set(rows.map(([name]) => name)));
});

for (const name of new Set(rows.map(([name]) => name))) {
	scenario(`${name} has its samples and weights`, (box) => {
		const data = recording(name);
		if (!box.perfReads(data)) skip('this perf refuses the recording');
		const events = rows.filter(([file]) => file === name);
		for (const [, event, samples, weight] of events) {
			assert.equal(
				total(box.counts(data, ['--event', event], FORCE)),
				Number(samples),
				event,
			);
			assert.equal(total(box.folded(data, ['--event', event], FORCE)), Number(weight), event);
		}
		const [{ samples }] = box.boxes(data, [], FORCE);
		assert.ok(
			events.some((row) => Number(row[2]) === samples),
			`${samples} samples are drawn`,
		);
	});
}

scenario('a public pipe recording gives the same through a real pipe', (box) => {
	const data = recording('piped.target-3.4.data');
	assert.deepEqual(box.folded(data, [], { pipe: true }), box.folded(data, [], FORCE));
});

scenario('Intel PT gives the samples that --itrace makes', (box) => {
	const data = recording('intel_pt-4.14.data');
	for (const [itrace, event] of [
		['G', 'cycles'],
		['b', 'branches'],
	]) {
		const perfArgs = ['-f', `--itrace=${itrace}`];
		const printed = box
			.script(data, [...perfArgs, '-F', 'event'])
			.match(new RegExp(`${event}\\S*(?=:\\s)`, 'g'));
		assert.equal(
			total(box.counts(data, ['--event', printed[0]], { perfArgs })),
			printed.length,
		);
	}
});

scenario("real LBR call stacks are as deep as perf's", (box) => {
	const data = recording('lbr.data');
	const frames = box.script(data, ['-f', '-F', 'ip']).match(/^\t/gm).length;
	const stacks = Object.entries(box.counts(data, ['--by=none', '--no-inline'], FORCE));
	const depth = (stack) => stack.replace('[truncated];', '').split(';').length;
	assert.equal(
		stacks.reduce((sum, [stack, count]) => sum + depth(stack) * count, 0),
		frames,
	);
});

scenario('--weight latency sums the weights of a real perf mem recording', (box) => {
	const data = recording('weight_struct.data');
	const weights = box.script(data, ['-f', '-F', 'weight']).match(/\d+/g).map(Number);
	assert.equal(
		total(box.folded(data, ['--weight=latency'], FORCE)),
		weights.reduce((a, b) => a + b),
	);
});

scenario('a real uprobe has its field', (box) => {
	const data = recording('uprobe.data');
	const [, address] = box.script(data, ['-f', '-F', 'trace:trace']).match(/\(([\da-f]+)\)/);
	assert.equal(total(box.folded(data, ['--weight=__probe_ip'], FORCE)), parseInt(address, 16));
});

scenario('real lost samples get a notice', (box) => {
	const { stderr } = box.flameOk(recording('lost_samples-4.4.data'), [], FORCE);
	assert.match(stderr, /^flame: [\d.]+% .*lost/m);
});
