// SPDX-License-Identifier: GPL-2.0-only
// One flame.so, however perf loads it and however the recording arrives.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { DWARF, FOLDED, shellWords, SMALL, small, smallApp } from './fixtures.js';
import { assertMost, FLAME, need, needPatchedPerf, parseFolded, PERF, scenario, total } from './harness.js';

scenario('-s and --dlfilter give the same bytes', (box) => {
	needPatchedPerf();
	const tree = box.compile('tree.c');
	for (const data of [small(box), box.record([tree]), box.record([tree], DWARF)]) {
		for (const args of [[], FOLDED]) {
			const script = box.flameOk(data, args, { way: '-s' });
			const filter = box.flameOk(data, args, { way: '--dlfilter' });
			assert.match(script.stdout, /render/);
			assert.equal(script.stdout, filter.stdout);
			assert.equal(script.stderr, filter.stderr);
		}
	}
});

scenario('stock and patched perf give the same bytes', (box) => {
	needPatchedPerf();
	const stock = process.env.STOCK_PERF || 'perf';
	need(stock);
	const data = small(box);
	assert.equal(box.flameOk(data).stdout, box.flameOk(data, [], { perf: stock }).stdout);
});

scenario('the literal perf script -s flame.so reads perf.data and draws', (box) => {
	needPatchedPerf();
	small(box, { name: 'perf.data' });
	fs.symlinkSync(FLAME, box.path('flame.so'));
	assert.match(
		box.output([PERF, 'script', '-s', 'flame.so']),
		/<title>all \(100 samples, 100%\)/,
	);
});

for (const header of ['', 'zstd', 'swapped', 'pipe', 'pipe zstd']) {
	scenario(`a file is read: ${header || 'plain'}`, (box) => {
		assert.deepEqual(box.counts(small(box, { header })), SMALL);
	});
}

for (const header of ['pipe', 'pipe zstd']) {
	scenario(`a real pipe is read: ${header}`, (box) => {
		assert.deepEqual(box.counts(small(box, { header }), [], { pipe: true }), SMALL);
	});
}

scenario('a saved pipe is read from standard input', (box) => {
	const data = small(box, { header: 'pipe', more: 'lost count=100' });
	const command = box.flameCommand('-', [...FOLDED, '--weight', 'samples']);
	const { stdout, stderr } = box.run(['sh', '-c', '"$@" < "$0"', data, ...command]);
	assert.deepEqual(parseFolded(stdout), SMALL);
	assert.match(stderr, /^flame: 50.*lost/m);
});

for (const flags of [
	['-z', '-g'],
	['-z', ...DWARF],
	['--threads', '-g'],
	['--threads', '-z', ...DWARF],
]) {
	scenario(`perf record ${flags.join(' ')}`, (box) => {
		const data = box.record([box.compile('tree.c')], flags);
		const stacks = box.counts(data);
		assertMost(stacks, /;scan$/, /;main;parse;scan$/);
		assert.equal(total(stacks), box.sampleCount(data));
	});
}

for (const flags of [['-g'], DWARF]) {
	scenario(`perf record ${flags.join(' ')} -o - | perf script`, (box) => {
		const record = [...box.recordCommand([...flags, '-o', '-']), box.compile('tree.c')];
		const flame = box.flameCommand('-', FOLDED);
		const stacks = parseFolded(
			box.output(['sh', '-c', `${shellWords(record)} | tee saved | ${shellWords(flame)}`]),
		);
		assertMost(stacks, /;draw$/, /;main;render;layout;measure;draw$/);
		assert.deepEqual(stacks, box.folded('saved'));
	});
}

for (const [filter, expected] of [
	['--pid 10', { 'one;main': 1, 'two;parse': 2 }],
	['--tid 11', { 'two;parse': 2 }],
	['--comms one,three', { 'one;main': 1, 'three;draw': 4 }],
	['--cpu 1-2', { 'two;parse': 2, 'three;draw': 4 }],
	['--time 1.5,2.5', { 'two;parse': 2 }],
	['--symbols draw', { 'three;draw': 4 }],
]) {
	scenario(`perf's own ${filter} applies`, (box) => {
		const app = smallApp(box);
		const data = box.synth(`
      event sample=callchain
      comm name=one pid=10 cpu=0
      ${app.mmap}
      sample chain=${app.chain('main')}
      comm name=two tid=11 cpu=1 time=2000000000
      sample chain=${app.chain('parse')} repeat=2
      comm name=three pid=20 cpu=2 time=3000000000
      ${app.mmap}
      sample chain=${app.chain('draw')} repeat=4`);
		assert.deepEqual(box.counts(data, [], { perfArgs: filter.split(' ') }), expected);
	});
}

scenario('what perf itself prints stays out of the result', (box) => {
	const data = small(box);
	const noisy = box.flameOk(data, FOLDED, {
		perfArgs: ['--show-mmap-events', '--show-task-events'],
	});
	assert.equal(noisy.stdout, box.flameOk(data, FOLDED).stdout);
	assert.match(noisy.stderr, /PERF_RECORD_MMAP2/);
});

scenario("perf's --header stays out of the result", (box) => {
	const result = box.flameOk(small(box), [...FOLDED, '--weight=samples'], {
		perfArgs: ['--header'],
	});
	assert.deepEqual(parseFolded(result.stdout), SMALL);
	assert.match(result.stderr, /hostname : synthetic/);
});

scenario("the user's perf configuration does not turn stacks over", (box) => {
	box.write('.perfconfig', '[call-graph]\norder = caller\n');
	assert.deepEqual(box.counts(small(box)), SMALL);
});

scenario('flame.so exports only what perf looks up', (box) => {
	need('nm');
	const names = box.output(['nm', '-D', '--defined-only', FLAME]).match(/\S+$/gm);
	const known =
		/^(start|stop|filter_(event(_early)?|description)|(__odr_asan\.)?perf_dlfilter_fns)$/;
	assert.ok(names.includes('filter_event'));
	assert.deepEqual(
		names.filter((name) => !known.test(name)),
		[],
	);
});

scenario('--list-dlfilters describes flame.so, and nothing runs', (box) => {
	fs.copyFileSync(FLAME, box.path('flame.so'));
	const { stdout, stderr } = box.run([PERF, 'script', '--list-dlfilters']);
	assert.match(stdout, /flame\.so +.*flame graph/i);
	assert.equal(stderr, '');
});
