// SPDX-License-Identifier: GPL-2.0-only
// Memory on long streams and among many processes. Ours is what perf holds beyond a filter that does nothing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BUILD, COMMAND, hex, need, parseFolded, PERF, ROOT, scenario, SYNTH, total } from './harness.js';

const SLOW = { timeout: 20 * 60_000 };
const FLOOR = [PERF, 'script', '-i', '-', '--dlfilter', path.join(BUILD, 'bench/floor.so')];
const TIMED = ['/usr/bin/time', '-o', 'used', '-f', '%M'];
const COUNTED = ['--weight=samples', '-o', 'out.folded'];

const lines = (length, line) => Array.from({ length }, (_, i) => line(i)).join('\n');

/** The most memory that @command held, in MB, with @data in a pipe. */
function peak(box, data, command) {
	need(TIMED[0]);
	box.output(['sh', '-c', 'cat "$0" | "$@"', data, ...TIMED, ...command], SLOW);
	return box.read('used') / 1024;
}

function ownMemory(box, t, data, args, perfs = peak(box, data, FLOOR)) {
	const own = peak(box, data, box.flameCommand('-', args)) - perfs;
	t.diagnostic(`${path.basename(data)} ${args[0]}: ${own.toFixed(1)} MB, and perf's ${perfs.toFixed(0)} MB`);
	return own;
}

/** The samples in all folded files, which are then removed. */
function takeSamples(box) {
	const names = fs.readdirSync(box.dir).filter((name) => name.endsWith('.folded'));
	const sum = names.reduce((sum, name) => sum + total(parseFolded(box.read(name))), 0);
	for (const name of names) fs.rmSync(box.path(name));
	return sum;
}

scenario('a day with a million processes takes no more memory than an hour', (box, t) => {
	const program = box.compile(path.join(ROOT, 'scripts/bench/deep.c'), ['-static']);
	const generate = [process.execPath, path.join(ROOT, 'scripts/bench/generate.js'), 'processes', program];
	const streams = [1, 24].map((hours) => {
		box.output(['sh', '-c', `"$@" | "$0" >${hours}h`, SYNTH, ...generate, hours], SLOW);
		return [`${hours}h`, peak(box, `${hours}h`, FLOOR)];
	});

	for (const [option, least, most] of [['--every=10m', 2_020_000, 2_020_000], ['--last=10m', 14_000, 15_500]]) {
		const [[first], [last, samples]] = streams.map(([data, perfs]) =>
			[ownMemory(box, t, data, [option, '--weight=samples', '-o', '%s.folded'], perfs), takeSamples(box)]);
		assert.ok(samples >= least && samples <= most, `${samples} samples`);
		assert.ok(last <= 1.2 * first, `${option}: ${first} MB, then ${last} MB`);
	}
});

for (const [kind, line] of Object.entries({
	'processes with JIT code': (i) => `mmap2 pid=${5e6 + i} path=//anon start=0x700000 size=256\nsample chain=u,0x700010`,
	'files that are gone': (i) =>
		`mmap2 path=/nonexistent/jitted-100-${i}.so start=${hex(0x700000 + i * 256)} size=256\n` +
		`sample chain=u,${hex(0x700010 + i * 256)}`,
})) {
	scenario(`100,000 ${kind} take less than 2.5 KB each`, (box, t) => {
		const data = box.synth(`header pipe\nevent sample=callchain\n${lines(100_000, (i) => `${line(i)}\nround`)}`);
		assert.ok(ownMemory(box, t, data, COUNTED) < 250);
		assert.equal(takeSamples(box), 100_000);
	});
}

scenario("10,000 children share their parent's 2,000 maps", (box, t) => {
	const app = box.image('app', ['main']);
	const data = box.synth(`header pipe
		event sample=callchain
		${lines(2000, (i) => `mmap2 path=/nonexistent/${i}.so start=${hex(0x10000000 + i * 0x2000)} size=0x1000`)}
		${lines(10_000, (i) => `fork pid=${1000 + i} ppid=100 ptid=100\n${app.exec}\nsample chain=${app.chain('main')}\nexit\nround`)}`);
	assert.ok(ownMemory(box, t, data, COUNTED) < 50);
	assert.equal(box.read('out.folded'), 'app;main 10000\n');
});

scenario('perf flame draws a compressed file in memory that does not follow its length', (box, t) => {
	const app = box.image('app', ['main', 'work']);
	const [few, many] = [1e6, 10e6].map((repeat) => {
		const data = box.synth(`header zstd\nevent sample=callchain\n${app.exec}\nsample chain=${app.chain('main;work')} repeat=${repeat}`);
		const megabytes = peak(box, '/dev/null', [COMMAND, data, ...COUNTED]);
		assert.equal(box.read('out.folded'), `app;main;work ${repeat}\n`);
		t.diagnostic(`${repeat} samples, ${(fs.statSync(data).size / 2 ** 20).toFixed(0)} MB: ${megabytes.toFixed(0)} MB`);
		return megabytes;
	});
	assert.ok(many < 1.2 * few, `${few} MB, then ${many} MB`);
});
