// SPDX-License-Identifier: GPL-2.0-only
// A file that is written over, cut or replaced while flame.so has it mapped.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect, source } from './binaries.js';
import { FOLDED } from './fixtures.js';
import { assertNoNotice, assertNotice, hex, parseFolded, parseNotices, scenario, skip, word } from './harness.js';

const ARGS = [...FOLDED, '--weight=samples', '-o', 'out/graph'];
const WRITTEN_OVER = /written over/;

const build = (box, name, flags = []) =>
	box.compile(source('inlines.c'), flags, { name, compiler: 'x86_64-linux-gnu-gcc' });

/**
 * A DWARF recording of "app": a sample at its mark, far more records than a pipe holds,
 * and then a sample at another address.
 */
function recording(box, header) {
	const app = inspect(box, build(box, 'app'));
	const mmap = `mmap2 path=${word(app.path)} start=0x400000 size=0x100000`;
	const sample = (name) => {
		const ip = hex(0x400000n + app.offset(app.marks(name)[0]));
		return `sample ip=${ip} regs=0,0,0,0,0,0,0,0x7000,${ip} stack=${'00'.repeat(64)}`;
	};
	box.write('out/graph', 'old');
	return box.synth(`
		header arch=x86_64 ${header}
		event regs=0xff0fff stack=64
		comm name=app
		${mmap}
		${sample('mark')}
		comm name=app time=2000000000
		${`round\n${mmap}\n`.repeat(20_000)}
		${sample('main')}`);
}

/**
 * Waits until all threads rest, and the unwinder and the symbolizer both have the file.
 * On one core the symbolizer opens it only at the end.
 */
async function untilMapped(box, run) {
	const proc = `/proc/${run.child.pid}`;
	const mappings = () => box.read(`${proc}/maps`).split(box.path('app')).length - 1;
	const busy = () => /\) [RD] /.test(box.run(['sh', '-c', `cat ${proc}/task/*/stat`]).stdout);
	const wanted = Math.min(os.availableParallelism(), 2);
	while (mappings() < wanted || busy()) await sleep(10);
}

/** Calls @change in the middle of a live pipe. */
async function duringPipe(box, change) {
	const bytes = fs.readFileSync(recording(box, 'pipe'));
	box.output(['mkfifo', 'pipe']);
	const run = box.start(['sh', '-c', 'exec "$@" < pipe', 'sh', ...box.flameCommand('-', ARGS)]);
	const pipe = fs.openSync(box.path('pipe'), 'w');
	fs.writeFileSync(pipe, bytes.subarray(0, bytes.length >> 1));
	await untilMapped(box, run);
	change();
	fs.writeFileSync(pipe, bytes.subarray(bytes.length >> 1));
	fs.closeSync(pipe);

	const { status, signal, stderr } = await run.done;
	assert.equal(signal ?? status, 0, stderr);
	return { stderr, notices: parseNotices(stderr), stacks: parseFolded(box.read('out/graph')) };
}

const leaves = ({ stacks }) => Object.keys(stacks).map((stack) => stack.split(';').pop()).sort();

for (const [what, content] of Object.entries({
	cut: () => '',
	'written over': (box) => fs.readFileSync(build(box, 'other', ['-Douter=wrong', '-Dleaf=evil'])),
})) {
	scenario(`a file that is ${what} during a live pipe: no names, and a notice`, async (box) => {
		const bytes = content(box);
		const result = await duringPipe(box, () => box.write('app', bytes));
		assertNotice(result, 100, WRITTEN_OVER, /\/app\b/, /mv or install/);
		assert.deepEqual(leaves(result), ['[app]', '[app]']);
	});
}

scenario('a file that is replaced by another during a live pipe is still read', async (box) => {
	if (os.availableParallelism() < 2) skip('on one core, debug info is opened only at the end');
	const other = build(box, 'other', ['-Dleaf=evil']);
	const result = await duringPipe(box, () => fs.renameSync(other, box.path('app')));
	assertNoNotice(result, WRITTEN_OVER);
	assert.deepEqual(leaves(result), ['leaf', 'main']);
});

scenario('a file that is only touched is still read', async (box) => {
	const result = await duringPipe(box, () => fs.utimesSync(box.path('app'), 1, 1));
	assertNoNotice(result, WRITTEN_OVER);
	assert.deepEqual(leaves(result), ['leaf', 'main']);
});

scenario('a file that keeps its size but not its build id is not', async (box) => {
	const result = await duringPipe(box, () => {
		const bytes = fs.readFileSync(box.path('app'));
		bytes[bytes.indexOf(Buffer.from(inspect(box, box.path('app')).id, 'hex'))] ^= 1;
		box.write('app', bytes);
	});
	assertNotice(result, 100, WRITTEN_OVER);
});

/** Calls @act while perf waits, in the middle of a file, for us to read what it prints. */
async function duringFile(box, act) {
	const perfArgs = ['--show-mmap-events'];
	const run = box.start(box.flameCommand(recording(box, ''), ARGS, { perfArgs }));
	await once(run.child.stderr, 'data');
	run.child.stderr.pause();
	await untilMapped(box, run);
	act(run);
	run.child.stderr.resume();

	const result = await run.done;
	assert.deepEqual(fs.readdirSync(box.path('out')), ['graph']);
	assert.equal(box.read('out/graph'), 'old');
	return result;
}

scenario('a file that is cut under the unwinder ends the run with a message', async (box) => {
	const { status, signal, stderr } = await duringFile(box, () => box.write('app', ''));
	assert.equal(signal ?? status, 1);
	assert.match(stderr.slice(-200), /flame: .*cut short.*Nothing was written\n$/);
});

scenario('any other SIGBUS ends perf as before', async (box) => {
	if (process.env.ASAN_RUNTIME) skip('ASan has its own handler');
	const { signal } = await duringFile(box, (run) => run.child.kill('SIGBUS'));
	assert.equal(signal, 'SIGBUS');
});
