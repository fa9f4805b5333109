// SPDX-License-Identifier: GPL-2.0-only
// The options of flame.so that choose what is written, and where.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FOLDED, SMALL, small, smallApp, unusedPid } from './fixtures.js';
import { assertRefused, need, parseFolded, scenario, xpath } from './harness.js';

scenario('the picture has a box for each frame, as wide as its weight', (box) => {
	const boxes = Object.fromEntries(box.boxes(small(box)).map((one) => [one.name, one]));
	assert.deepEqual(
		Object.values(boxes)
			.map(({ title }) => title)
			.sort(),
		[
			'all (100 samples, 100%)',
			'app (100 samples, 100.00%)',
			'draw (60 samples, 60.00%)',
			'main (100 samples, 100.00%)',
			'parse (30 samples, 30.00%)',
			'render (70 samples, 70.00%)',
		],
	);
	for (const { name, label, width, share } of Object.values(boxes)) {
		assert.equal(label, name);
		assert.ok(Math.abs((100 * width) / boxes.all.width - share) < 0.1, name);
	}
	assert.ok(boxes.draw.y < boxes.render.y && boxes.render.y < boxes.main.y);
	assert.ok(boxes.parse.x < boxes.render.x);
});

scenario('the same recording gives the same bytes', (box) => {
	const data = box.record([box.compile('demo.c'), '0.1']);
	const copy = box.write('elsewhere/perf.data', fs.readFileSync(data));
	const first = box.flameOk(data).stdout;
	assert.equal(box.flameOk(data, [], { env: { TZ: 'Asia/Tokyo', LC_ALL: 'C' } }).stdout, first);
	assert.equal(box.flameOk(copy).stdout, first);
});

scenario('a name keeps its colour from one profile to the next', (box) => {
	const app = smallApp(box);
	const other = box.synth(
		`event sample=callchain\n${app.exec}\nsample chain=${app.chain('draw')}`,
	);
	const fill = (data) => box.boxes(data).find(({ name }) => name === 'draw').fill;
	assert.ok(fill(other));
	assert.equal(fill(other), fill(small(box)));
});

scenario('colours tell user, kernel and JIT code of one name apart', (box) => {
	const [app, kernel, pid] = [box.image('app', ['same']), box.kernel(['same']), unusedPid()];
	box.write(box.adopt(`/tmp/perf-${pid}.map`), '70000000 100 same\n');
	const data = box.synth(`
    event sample=callchain
    ${kernel.mmap} pid=${pid}
    ${app.exec}
    mmap2 path=//anon start=0x70000000
    sample chain=${kernel.chain('same')},u,0x70000010,${app.at('same')}`);
	const fills = box
		.boxes(data)
		.filter(({ name }) => name === 'same')
		.map(({ fill }) => fill);
	assert.equal(new Set(fills).size, 3);
});

scenario('folded text is sorted by bytes and weighed by period', (box) => {
	assert.equal(
		box.flameOk(small(box), FOLDED).stdout,
		'app;main;parse 7500000\napp;main;render 2500000\napp;main;render;draw 15000000\n',
	);
});

for (const [by, expected] of [
	['comm', { 'a_b;main': 7 }],
	['pid', { 'a_b-10;main': 3, 'a_b-20;main': 4 }],
	['tid', { 'a_b-10/10;main': 1, 'a_b-10/11;main': 2, 'a_b-20/20;main': 4 }],
	['none', { main: 7 }],
	['cpu', { 'cpu0;main': 1, 'cpu3;main': 6 }],
	['pid,cpu', { 'a_b-10;cpu0;main': 1, 'a_b-10;cpu3;main': 2, 'a_b-20;cpu3;main': 4 }],
]) {
	scenario(`--by ${by}`, (box) => {
		const app = smallApp(box);
		const sample = `sample chain=${app.chain('main')}`;
		const data = box.synth(`
      event sample=callchain
      comm name=a%20b pid=10
      ${app.mmap}
      ${sample}
      fork tid=11 ptid=10 cpu=3
      ${sample} repeat=2
      fork pid=20 ppid=10
      ${sample} repeat=4`);
		assert.deepEqual(box.counts(data, ['--by', by]), expected);
	});
}

scenario('--by cpu keeps apart the CPUs of a large machine', (box) => {
	const app = smallApp(box);
	const samples = [1, 257, 1, 513, 257, 1].map((cpu) => `sample cpu=${cpu} chain=${app.chain('main')}`);
	const data = box.synth(['header cpus=1024', 'event sample=callchain', app.exec, ...samples].join('\n'));
	assert.deepEqual(box.counts(data, ['--by', 'cpu']), { 'cpu1;main': 3, 'cpu257;main': 2, 'cpu513;main': 1 });
});

scenario('--by cpu on a recording without CPUs says how to record them', (box) => {
	const app = smallApp(box);
	const data = box.synth(
		`event sample=callchain,-cpu\n${app.exec}\nsample chain=${app.chain('main')}`,
	);
	assert.match(box.flame(data, ['--by', 'cpu']).stderr, /^flame: .*--sample-cpu/m);
});

scenario('--title and --width', (box) => {
	need('xmllint');
	const svg = box.flameOk(small(box), ['--title', 'A & B', '--width=700']).bytes;
	assert.equal(xpath(svg, 'string(/*/@width)'), '700');
	assert.equal(xpath(svg, "count(//*[local-name()='text'][.='A & B'])"), '1');
});

scenario('-o writes a file in the format of its extension, and nothing else', (box) => {
	const data = small(box);
	fs.mkdirSync(box.path('out'));
	for (const name of ['a.svg', 'a.folded'])
		assert.equal(box.flameOk(data, ['-o', `out/${name}`, '--weight=samples']).stdout, '');
	assert.deepEqual(fs.readdirSync(box.path('out')).sort(), ['a.folded', 'a.svg']);
	assert.deepEqual(parseFolded(box.read('out/a.folded')), SMALL);
	assert.equal(box.read('out/a.svg'), box.flameOk(data, ['-o', '-', '--weight=samples']).stdout);
});

scenario('--help and --version print, and draw nothing', (box) => {
	const data = small(box);
	const help = box.flameOk(data, ['--help']).stdout;
	for (const option of ['--format', '--by', '--weight', '--event', '--no-inline', '--off-cpu'])
		assert.ok(help.includes(option), option);
	assert.doesNotMatch(help, /<svg/);
	assert.match(box.flameOk(data, ['--version']).stdout, /^[^\n]*\d+\.\d+\.\d+\n$/);
});

for (const [args, pattern] of [
	[['--colour-me-in'], /--colour-me-in/],
	[['--format', 'gif'], /gif/],
	[['--by', 'shoe-size'], /shoe-size/],
	[['--width', 'wide'], /wide/],
	[['--title'], /--title/],
	[['--focus', '('], /\(/],
	[['stray'], /stray/],
]) {
	scenario(`${args.join(' ')} is refused in one line`, (box) => {
		assertRefused(box.flame(small(box), args), pattern);
	});
}

scenario('a bad option is refused before any sample is read', async (box) => {
	const run = box.start(box.flameCommand('-', ['--colour-me-in']));
	run.child.stdin.write(fs.readFileSync(small(box, { header: 'pipe' })));
	const { status, stdout } = await run.done;
	assert.ok(status > 0);
	assert.equal(stdout, '');
});
