// SPDX-License-Identifier: GPL-2.0-only
// Reading pprof: Go's own profiles against go tool pprof, and ours against their recordings.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { assertFails, counts, flame, folded, output, recording } from './command.js';
import { assertLikely, need, scenario, total, WORKLOADS } from './harness.js';

/** What go tool pprof -traces prints, as folded stacks. */
function traces(box, file, type, ...args) {
	const unit = { cpu: 'ns', alloc_space: 'B', inuse_space: 'B' }[type] ?? 'minimum';
	const flags = ['-traces', `-sample_index=${type}`, `-unit=${unit}`, ...args];
	const stacks = {};

	for (const trace of box.output(['go', 'tool', 'pprof', ...flags, file]).split(/^-+\+-+\n/m).slice(1, -1)) {
		const [, value, frames] = trace.match(/^ *(\d+)[a-zB]* {3}([^]*)/m);
		const stack = frames.trim().replaceAll(' (inline)', '').split(/\n +/).reverse().join(';');
		if (Number(value)) stacks[stack] = (stacks[stack] ?? 0) + Number(value);
	}
	return stacks;
}

scenario("Go's CPU and heap profiles read as go tool pprof reads them", (box) => {
	need('go');
	box.sampled = true;
	box.output(['go', 'run', path.join(WORKLOADS, 'profiled.go')], {
		env: { CGO_ENABLED: '0', GOCACHE: process.env.GOCACHE ?? box.path('cache') },
	});
	for (const [file, types] of [
		['cpu.pprof', ['samples', 'cpu']],
		['heap.pprof', ['alloc_objects', 'alloc_space', 'inuse_objects', 'inuse_space']],
	]) {
		for (const type of types)
			assert.deepEqual(folded(box, [file, `--event=${type}`]), traces(box, file, type), type);
		assert.deepEqual(folded(box, [file]), traces(box, file, types.at(-1)));
		assert.deepEqual(counts(box, [file]), traces(box, file, types.at(-2)));
		assert.equal(flame(box, [file, '--format=folded']).stderr, '');
	}

	const cpu = (...args) => folded(box, ['cpu.pprof', ...args]);
	assertLikely(total(cpu(), /main\.spin;main\.mix$/) > 0, 'no sample in mix');
	assert.deepEqual(cpu('--no-inline'), traces(box, 'cpu.pprof', 'cpu', '-noinlines'));
	assert.equal(total(cpu('--srcline'), /main\.mix:profiled\.go:15$/), total(cpu(), /main\.mix$/));
	assert.equal(
		total(cpu('--by=field:route'), /^route=\/cart;/),
		total(traces(box, 'cpu.pprof', 'cpu', '-tagfocus=route=cart')),
	);

	output(box, ['cpu.pprof', 'cpu.pprof', '-o', 'twice.svg']);
	assert.equal(total(folded(box, ['twice.svg'])), 2 * total(cpu()));
	assert.match(output(box, ['--diff=cpu.pprof', 'twice.svg', '--format=folded']), /main\.spin.* (\d+) \1\n/);

	box.output(['go', 'tool', 'pprof', '-proto', '-diff_base=heap.pprof', '-output=diff.pprof', 'heap.pprof']);
	assertFails(flame(box, ['diff.pprof']), 1, /negative values.*--diff/);
});

scenario('our own pprof gives back its threads, weights and counts', (box) => {
	const data = recording(box);
	output(box, [data, '-o', 'a.pb.gz']);
	box.write('plain.pb', gunzipSync(fs.readFileSync(box.path('a.pb.gz'))));
	box.write('again.gz', gzipSync(fs.readFileSync(box.path('a.pb.gz'))));

	for (const file of ['a.pb.gz', 'plain.pb', 'again.gz'])
		for (const args of [[], ['--by=tid'], ['--weight=samples'], ['-p200']])
			assert.deepEqual(folded(box, [file, ...args]), folded(box, [data, ...args]), `${file} ${args}`);

	const text = 'a;b 0.25\na;c 3\n';
	output(box, ['-o', 'text.pprof'], { input: text });
	assert.equal(output(box, ['text.pprof', '--format=folded']), text);
});

scenario('the pprof of a partial profile is partial', (box) => {
	flame(box, ['-o', 'a.pprof'], { input: 'a 1\nb\n' });
	const { status, stdout, stderr } = flame(box, ['a.pprof.partial', '--format=folded']);

	assert.deepEqual([status, stdout], [1, 'a 1\n']);
	assert.match(stderr, /partial.*line 2/);
});

scenario('our own pprof names its events, to be merged and compared with a recording', (box) => {
	const data = recording(box);
	const expected = 'app;main;work 3000 3000\nhelper;main;rest 1000 1000\n';
	output(box, [data, '-o', 'a.pprof']);

	assert.equal(total(counts(box, [data, 'a.pprof', '--event=cpu-clock'])), 8);
	assert.equal(output(box, ['--diff=a.pprof', data, '--format=folded']), expected);
	assert.equal(box.flameOk(data, ['--diff=a.pprof', '--format=folded']).stdout, expected);
});
