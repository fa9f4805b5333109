// SPDX-License-Identifier: GPL-2.0-only
// --every, --last, --when-cpu and --then, on synthetic recordings: time is that of the samples.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertFails, COMMAND, counts, executable, flame, folded, output, until } from './command.js';
import { FOLDED, seeded, shellWords } from './fixtures.js';
import { parseFolded, scenario, total } from './harness.js';

const SECOND = 1e9;
const MS = 1e6;
const DATE = 1700000000;
const COUNTS = [...FOLDED, '--weight=samples'];

/** @lines(app, at) are the records; at(seconds) is their time, from the first sample at DATE. */
function recording(box, lines, events = 'event sample=callchain') {
	const app = box.image('app', ['main', ...Array.from({ length: 40 }, (_, i) => `f${i}`)]);
	const at = (seconds) => `time=${SECOND + Math.round(seconds * SECOND)}`;
	const text = [`header pipe date=${DATE}`, events, `comm time=1 name=app\n${app.mmap}`];
	return box.synth([...text, ...lines(app, at).map((line) => `${line}\nround`)].join('\n'));
}

/** Ten samples of f0 in the first second, of f1 in the next, and so on. */
const steady = (box, seconds) =>
	recording(box, (app, at) =>
		Array.from({ length: seconds * 10 }, (_, i) =>
			`sample ${at(i / 10)} chain=${app.chain(['main', `f${Math.floor(i / 10) % 40}`])}`));

/** { seconds after DATE: stacks } of the files called SECONDS.folded. */
function files(box) {
	const names = fs.readdirSync(box.dir).filter((name) => /^\d+\.folded$/.test(name));
	const all = Object.fromEntries(names.map((name) => [parseInt(name) - DATE, parseFolded(box.read(name))]));
	for (const name of names) fs.rmSync(box.path(name));
	return all;
}

const WAYS = {
	'the plugin on a pipe': (box, data, args) => box.flameOk(data, args, { pipe: true }),
	'the plugin on a file': (box, data, args) => box.flameOk(data, args),
	'perf flame on a pipe': (box, data, args) => box.output(['sh', '-c', 'cat "$0" | "$@"', data, COMMAND, ...args]),
};

for (const [way, run] of Object.entries(WAYS)) {
	scenario(`each period has a file, named for its start: ${way}`, (box) => {
		run(box, steady(box, 5), ['--every=2s', '-o', '%s.folded', '--weight=samples']);
		assert.deepEqual(files(box), {
			0: { 'app;main;f0': 10, 'app;main;f1': 10 },
			2: { 'app;main;f2': 10, 'app;main;f3': 10 },
			4: { 'app;main;f4': 10 },
		});
	});

	scenario(`one file holds all so far, and --then sees each: ${way}`, (box) => {
		const then = executable(box, 'then', 'echo "$1 $2" >>log; sleep 0.01');
		run(box, steady(box, 3), ['--every=1', '-o', '-all.folded', `--then=${then} '$(a) b'`, '--weight=samples']);
		assert.equal(total(parseFolded(box.read('-all.folded'))), 30);
		assert.equal(box.read('log'), '$(a) b ./-all.folded\n'.repeat(3));
	});

	scenario(`--last holds the newest, to within a tenth: ${way}`, (box) => {
		run(box, steady(box, 30), ['--last=10s', '-o', 'last.svg']);
		const newest = Array.from({ length: 11 }, (_, i) => [`app;main;f${19 + i}`, 10]);
		assert.deepEqual(counts(box, ['last.svg']), Object.fromEntries(newest));
		assert.equal(total(counts(box, ['last.svg', '--range=1-3'])), 20);
	});
}

scenario('results on standard output follow one another', (box) => {
	const { stdout } = box.flameOk(steady(box, 2), ['--every=1', ...COUNTS], { pipe: true });
	assert.equal(stdout, 'app;main;f0 10\napp;main;f0 10\napp;main;f1 10\n');
});

scenario('periods neither lose nor repeat a sample, whatever comes and goes', (box) => {
	const random = seeded(5);
	const libraries = [0, 1, 2].map((i) => box.image(`lib${i}.so`, [`a${i}`, `b${i}`], { start: 0x700000 }));
	const data = recording(box, (app, at) =>
		Array.from({ length: 3000 }, (_, i) => {
			const [pid, library] = [200 + Math.floor(i / 40) + random(5), libraries[random(3)]];
			const stack = `u,${library.at(random(2))},${app.at(1 + random(40))},${app.at('main')}`;
			if (!i || random(10)) return `sample ${at(i / 100)} pid=${pid} cpu=${random(4)} chain=${stack}`;
			return [
				`fork ${at(i / 100)} pid=${pid} ppid=100 ptid=100`,
				`comm ${at(i / 100)} pid=${pid} name=n${random(9)}`,
				library.mmap.replace('mmap2', `mmap2 ${at(i / 100)} pid=${pid}`),
			][random(3)];
		}));
	const args = ['--by=cpu,tid', '--srcline'];
	const sum = {};
	box.flameOk(data, [...args, '--every=1', '-o', '%s.folded'], { pipe: true });
	const periods = Object.values(files(box));
	for (const [stack, weight] of periods.flatMap(Object.entries)) sum[stack] = (sum[stack] ?? 0) + weight;

	assert.equal(periods.length, 30);
	assert.deepEqual(sum, box.folded(data, args));
	assert.deepEqual(box.folded(data, [...args, '--last=29s'], { pipe: true }), sum);
});

scenario('a wait that spans periods is divided', (box) => {
	const data = recording(
		box,
		(app, at) => [
			`sample ${at(0)} event=cpu-clock period=${MS} chain=${app.chain('main;f0')}`,
			`sample ${at(0.5)} event=context-switches period=1 chain=${app.chain('main;f1')}`,
			`switch ${at(0.5)} event=context-switches out`,
			`switch ${at(2.25)} event=context-switches`,
			`sample ${at(2.5)} event=cpu-clock period=${MS} chain=${app.chain('main;f0')}`,
		],
		'event name=cpu-clock sample=callchain\nevent name=context-switches sample=callchain switches',
	);
	const asleep = 'app;main;f1;[asleep]';
	box.flameOk(data, ['--wall', '--every=1', '-o', '%s.folded'], { pipe: true });
	assert.deepEqual(files(box), {
		0: { 'app;main;f0': MS, [asleep]: 500 * MS },
		1: { [asleep]: SECOND },
		2: { 'app;main;f0': MS, [asleep]: 250 * MS },
	});

	box.flameOk(data, ['--wall', '--last=1', '-o', 'last.svg'], { pipe: true });
	assert.deepEqual(folded(box, ['last.svg']), { 'app;main;f0': MS, [asleep]: 750 * MS });
	assert.deepEqual(counts(box, ['last.svg']), { 'app;main;f0': 1, [asleep]: 1 });
});

scenario('each period has its own losses, and an empty one has no file', (box) => {
	const data = recording(box, (app, at) => [
		`sample ${at(0)} chain=${app.chain('main;f0')}`,
		`lost ${at(0.5)} count=3`,
		`sample ${at(0.6)} chain=${app.chain('main;f0')}`,
		`sample ${at(1e6)} chain=${app.chain('main;f1')}`,
	]);
	const { stderr } = box.flameOk(data, ['--every=1', '-o', '%s.svg'], { pipe: true });
	const written = fs.readdirSync(box.dir).filter((name) => name.endsWith('.svg'));

	assert.deepEqual(written, [`${DATE}.svg`, `${DATE + 1e6}.svg`]);
	assert.deepEqual(written.map((name) => /were lost/.test(flame(box, [name]).stderr)), [true, false]);
	assert.equal(stderr.match(/nothing to draw/g).length, 1);
	assert.equal(stderr.match(/without debug info/g).length, 1);
	assert.doesNotMatch(output(box, [written[1], '--format=speedscope']), /f0/);
});

scenario('--when-cpu writes one file for each episode, with the time around it', (box) => {
	const busy = (time) => (time >= 20 && time < 22) || (time >= 50 && time < 75);
	const data = recording(box, (app, at) =>
		Array.from({ length: 1000 }, (_, i) => {
			const name = busy(i / 10) ? 'f1' : busy(i / 10 - 5) ? 'f2' : 'f0';
			return `sample ${at(i / 10)} period=${(name === 'f1' ? 90 : 5) * MS} chain=${app.chain(['main', name])}`;
		}));
	box.flameOk(data, ['--last=10', '--when-cpu=50', '-o', '%s.folded', '--weight=samples'], { pipe: true });
	const [brief, long, ...others] = Object.values(files(box));

	assert.deepEqual(others, []);
	assert.equal(brief['app;main;f1'], 20);
	assert.ok(brief['app;main;f0'] >= 30 && brief['app;main;f2'] >= 10, JSON.stringify(brief));
	assert.ok(long['app;main;f0'] >= 25 && long['app;main;f1'] >= 60, JSON.stringify(long));

	box.flameOk(data, ['--last=10', '--when-cpu=95', '-o', '%s.folded'], { pipe: true });
	assert.deepEqual(files(box), {});
});

scenario('SIGUSR1 to the plugin writes at the next sample, and it goes on', async (box) => {
	const bytes = fs.readFileSync(steady(box, 4));
	box.output(['mkfifo', 'pipe']);
	const args = ['--last=1m', '-o', 'now.folded', '--weight=samples'];
	const run = box.start(['sh', '-c', 'exec "$@" <pipe', 'sh', ...box.flameCommand('-', args)]);
	const pipe = fs.openSync(box.path('pipe'), 'w');
	let sent = bytes.length >> 1;
	fs.writeFileSync(pipe, bytes.subarray(0, sent));
	await until(() => /kill -USR1/.test(run.seen.stderr));
	process.kill(Number(/kill -USR1 (\d+)/.exec(run.seen.stderr)[1]), 'SIGUSR1');
	fs.writeFileSync(pipe, bytes.subarray(sent, (sent += 500)));
	await until(() => fs.existsSync(box.path('now.folded')) || void process.kill(run.child.pid, 0));
	assert.ok(total(parseFolded(box.read('now.folded'))) < 30);
	fs.writeFileSync(pipe, bytes.subarray(sent));
	fs.closeSync(pipe);

	assert.equal((await run.done).status, 0);
	assert.equal(total(parseFolded(box.read('now.folded'))), 40);
});

scenario('a --then or a write that fails is told, sets the status, and stops nothing', (box) => {
	const data = steady(box, 3);
	for (const [then, pattern] of [['false', /--then failed with status 1 on \d+.folded/g], ['./none', /cannot run/g]]) {
		const { status, stderr } = flame(box, [data, '--every=1', '-o', '%s.folded', '--then', then]);
		assert.deepEqual([status, stderr.match(pattern).length, Object.keys(files(box)).length], [1, 3, 3]);
	}

	fs.mkdirSync(box.path(`${DATE + 1}.folded`));
	const { status, stderr } = flame(box, [data, '--every=1', '-o', '%s.folded']);
	fs.rmdirSync(box.path(`${DATE + 1}.folded`));
	assert.match(stderr, /cannot write \d+.folded: Is a directory/);
	assert.deepEqual([status, Object.keys(files(box))], [1, ['0', '2']]);
});

scenario('--then follows a single result too, and periods go with --diff and filters', (box) => {
	const data = steady(box, 2);
	output(box, [data, '--then', 'cp -t .. --backup=none', '-o', 'in/../in/base.svg'], { cwd: (box.write('sub/in/x', ''), box.path('sub')) });
	output(box, [data, '--every=1', '--diff', 'base.svg', '--no-normalize', '--focus=f1', '-o', '%s.folded', '--weight=samples']);
	assert.equal(box.read(`${DATE + 1}.folded`), 'app;main;f1 10 10\n');

	output(box, [data, '--last=1h', '--diff', data, '-o', 'same.folded', '--weight=samples']);
	assert.equal(box.read('same.folded'), 'app;main;f0 10 10\napp;main;f1 10 10\n');
});

scenario('what cannot work is refused before anything is read', (box) => {
	const data = steady(box, 1);
	assertFails(flame(box, [data, '--when-cpu=50']), 2, /needs --last/);
	assertFails(flame(box, [data, '--every=10s', '-o', '%H%M.svg']), 2, /same name/);
	assertFails(flame(box, [data, '--then=true', '-o', '-']), 2, /needs a file/);
	assertFails(flame(box, [data, data, '--every=1']), 2, /one recording/);
	assertFails(flame(box, [data, '--every=1', '--range=0-1']), 2, /--range does not go with/);
	assertFails(flame(box, [data, '--last=1', '--when-cpu=5', '-o', 'a.svg']), 2, /replace each other/);
	assertFails(flame(box, [data, '--no-file']), 2, /for recording/);
	assertFails(flame(box, [box.write('text', 'a 1\n'), '--last=1']), 1, /need a recording/);
	assertFails(box.run(['sh', '-c', shellWords(box.flameCommand(data, ['--then=true']))]), 2, /needs a file/);
});

scenario('a recording in gzip has periods, and a FIFO gets them all', (box) => {
	box.output(['sh', '-c', 'gzip <"$0" >data.gz; mkfifo fifo', steady(box, 3)]);
	const both = '"$0" data.gz --every=1 --format=folded --weight=samples -o fifo & cat fifo; wait';
	assert.equal(box.output(['sh', '-c', both, COMMAND]).match(/f0 10\n/g).length, 3);
});

scenario('a file with no clock is dated by when it was written', (box) => {
	const app = box.image('app', ['main']);
	const samples = [1, 2, 3].map((at) => `sample time=${at * SECOND} chain=${app.chain('main')}`);
	const header = `header sample-times=${SECOND},${3 * SECOND}`;
	const data = box.synth([header, 'event sample=callchain', app.mmap, ...samples].join('\n'));
	fs.utimesSync(path.resolve(box.dir, data), DATE + 2, DATE + 2);
	output(box, [data, '--every=1', '-o', '%s.folded']);
	assert.deepEqual(Object.keys(files(box)), ['0', '1', '2']);
});
