// SPDX-License-Identifier: GPL-2.0-only
// Filters and comparisons, on recordings and across kinds of input.
import assert from 'node:assert/strict';
import path from 'node:path';
import { BUILD, scenario, word } from './harness.js';

const COMMAND = path.join(BUILD, 'perf-flame');

/** @stacks is { "outer;inner": samples }; a sample weighs 1000. */
function recording(box, stacks, { name = 'app', pid = 10, event = 'cycles', start } = {}) {
	const functions = [...new Set(Object.keys(stacks).flatMap((stack) => stack.split(';')))];
	const app = box.image(`build-${pid}/app`, functions, { start });
	const samples = Object.entries(stacks).map(
		([stack, count]) => `sample chain=${app.chain(stack)} period=1000 repeat=${count}`,
	);
	return box.synth(`
    event name=${event} sample=callchain
    comm name=${word(name)} pid=${pid}
    ${app.mmap}
    ${samples.join('\n')}`);
}

const compare = (box, old, data, args = []) =>
	box.flameOk(data, ['--diff', old, '--format', 'folded', ...args]);
const picture = (box, data) => box.write(`${data}.svg`, box.flameOk(data).bytes);

scenario('filters change the stored profile', (box) => {
	const data = recording(box, { 'main;run;run;step': 3, 'main;idle': 2, 'other;run': 1 });
	const counts = (...args) => box.counts(data, args);

	assert.deepEqual(counts('--focus', 'run', '--ignore', '^oth', '--collapse-recursion'), {
		'app;main;run;step': 3,
	});
	assert.deepEqual(counts('--base', 'run'), { 'run;run;step': 3, run: 1 });
	assert.deepEqual(counts('--base', 'step', '--by', 'pid'), { 'app-10;step': 3 });
	assert.deepEqual(counts('--skip-after', 'step', '--hide', 'idle|other'), {
		step: 3,
		'app;main': 2,
		'app;run': 1,
	});

	const svg = box.write('a.svg', box.flameOk(data, ['--focus=wait', '--rename=idle=wait']).bytes);
	assert.equal(box.output([COMMAND, svg, '--format=folded']), 'app;main;wait 2000\n');

	const { status, stdout, stderr } = box.flame(data, ['--focus', 'absent']);
	assert.ok(status && !stdout);
	assert.match(stderr, /no samples are left/);
});

scenario('--no-idle drops the idle samples alone', (box) => {
	const kernel = box.kernel(['do_idle', 'native_safe_halt', 'irq_exit_rcu', 'kvm_wait']);
	const data = box.synth(`
    event sample=callchain
    ${kernel.mmap}
    comm name=busy pid=5
    sample chain=${kernel.chain('kvm_wait;native_safe_halt')} repeat=2
    sample pid=0 chain=${kernel.chain('do_idle;native_safe_halt')} repeat=90
    sample pid=0 chain=${kernel.chain('do_idle;native_safe_halt;irq_exit_rcu')} repeat=4`);

	assert.deepEqual(box.counts(data, ['--no-idle', '--kernel']), {
		'busy;kvm_wait_[k];native_safe_halt_[k]': 2,
		'swapper;do_idle_[k];native_safe_halt_[k];irq_exit_rcu_[k]': 4,
	});
});

scenario("yesterday's picture is the baseline, whatever the addresses and pids", (box) => {
	const before = recording(box, { 'main;work.isra.0': 100, 'main;gone': 100 });
	const after = recording(box, { 'main;work.isra.3': 400 }, { pid: 20, start: 0x800000 });
	const old = picture(box, before);
	const lines = 'app;main;gone 200000 0\napp;main;work 200000 400000\n';

	assert.equal(compare(box, old, after).stdout, lines);
	assert.equal(box.output([COMMAND, '--diff', before, after, '--format=folded']), lines);
	assert.equal(
		compare(box, old, after, ['--by=pid', '--no-normalize', '--weight=samples']).stdout,
		'app-?;main;gone 100 0\napp-?;main;work 100 400\n',
	);

	const svg = box.write('diff.svg', box.flameOk(after, ['--diff', old]).bytes);
	assert.match(box.read(svg), /<title>work \(400 samples, 100\.00%; \+50\.00%\)/);
	assert.equal(box.output([COMMAND, svg, '--format=folded']), lines);
	assert.equal(box.output([COMMAND, '-q', '--format=folded'], { input: lines }), lines);
	assert.equal(compare(box, svg, after).stdout, 'app;main;work 400000 400000\n');
});

scenario('folded text of samples or of periods is compared with a recording', (box) => {
	const data = recording(box, { 'main;a': 330, 'main;b': 300 }, { name: 'my app' });

	for (const number of [300, 300000]) {
		const old = box.write('old.folded', `my_app;main;a ${number}\nmy_app;main;b ${number}\n`);
		const frames = box.boxes(data, ['--diff', old]);

		assert.equal(
			compare(box, old, data, ['--no-normalize']).stdout,
			'my_app;main;a 300000 330000\nmy_app;main;b 300000 300000\n',
		);
		assert.deepEqual(
			frames.map(({ name, fill }) => [name, fill]),
			['all', 'my app', 'main', 'a', 'b'].map((name) => [name, 'rgb(222,222,222)']),
		);
	}
});

scenario('two builds with two names are compared, and it is said', (box) => {
	const old = picture(box, recording(box, { main: 5 }, { name: 'app-old' }));
	const { stdout, stderr } = compare(box, old, recording(box, { main: 5 }, { pid: 20 }));

	assert.equal(stdout, 'app;main 5000 5000\n');
	assert.match(stderr, /'app-old' before are compared with 'app'/);
});

scenario('unlike events are refused', (box) => {
	const old = picture(box, recording(box, { main: 5 }, { event: 'instructions' }));
	const { status, stdout, stderr } = box.flame(recording(box, { main: 5 }), ['--diff', old]);

	assert.ok(status && !stdout);
	assert.match(stderr, /unlike events: instructions before, and cycles after/);
});

scenario('a function made 20% slower stands first, and noise is grey', (box) => {
	let state = 1;
	const random = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
	const sampled = (pid, slower) => {
		const shares = Array.from({ length: 40 }, (_, i) => (i === slower ? 1.2 : 1) / (i + 1));
		const sum = shares.reduce((a, b) => a + b);
		const stacks = {};
		for (let i = 0; i < 30000; i++) {
			let left = random() * sum;
			const stack = `main;f${shares.findIndex((share) => (left -= share) <= 0)}`;
			stacks[stack] = (stacks[stack] ?? 0) + 1;
		}
		return recording(box, stacks, { pid });
	};
	const old = picture(box, sampled(1));
	const coloured = box.boxes(sampled(2), ['--diff', old]).filter(({ fill }) => fill !== 'rgb(222,222,222)');
	const table = box.flameOk(sampled(3, 3), ['--diff', old, '--format', 'top']).stdout;

	assert.deepEqual(coloured, []);
	assert.equal(table.match(/ (f\d+)\b/)[1], 'f3');
});
