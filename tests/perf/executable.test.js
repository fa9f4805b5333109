// SPDX-License-Identifier: GPL-2.0-only
// flame.so run as a program, which is what perf 7.4 does with the file given to -s.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { FLAME, PERF, scenario } from './harness.js';

const FOLDED = ['--format', 'folded', '--weight=samples'];
const STACKS = 'app;main;work 3\n';

function recording(box, header = '') {
	const app = box.image('app', ['main', 'work']);
	box.env.PERF = PERF;
	return box.synth(`
    ${header}
    event sample=callchain
    comm name=app
    ${app.mmap}
    sample chain=${app.chain('main;work')} repeat=3`);
}

scenario('flame.so -i FILE OPTIONS writes what the filter writes', (box) => {
	const data = recording(box);
	const options = ['--title', '-i', '--inverted', "--subtitle=a 'b' $c"];
	const svg = box.output([FLAME, '-i', data, ...options]);
	assert.match(svg, /<title>work \(3 samples, 100/);
	assert.equal(svg, box.flameOk(data, options).stdout);
});

scenario('the input is named as for perf, anywhere, or not at all', (box) => {
	const data = recording(box);
	for (const input of [['-i', data], [`-i${data}`], ['--input', data], [`--input=${data}`]]) {
		assert.equal(box.output([FLAME, ...input, '--', ...FOLDED]), STACKS);
		assert.equal(box.output([FLAME, ...FOLDED, ...input]), STACKS);
	}
	fs.renameSync(data, box.path('perf.data'));
	assert.equal(box.output([FLAME, ...FOLDED]), STACKS);

	const piped = recording(box, 'header pipe');
	assert.equal(box.output(['sh', '-c', 'cat "$0" | "$@"', piped, FLAME, '-i', '-', ...FOLDED]), STACKS);
});

scenario('it loads itself, and no other flame.so', (box) => {
	const data = recording(box);
	box.write('flame.so', 'not a library');
	fs.mkdirSync(box.path('bin'));
	fs.symlinkSync(FLAME, box.path('bin/flame.so'));
	const env = { PATH: `${box.path('bin')}:${process.env.PATH}` };
	assert.equal(box.output(['flame.so', '-i', data, ...FOLDED], { env }), STACKS);
});

scenario('help and version need neither perf nor a recording', (box) => {
	const env = { PERF: box.path('missing') };
	assert.match(box.output([FLAME, '--help'], { env }), /--format/);
	assert.match(box.output([FLAME, '--version'], { env }), /\d+\.\d+\.\d+/);
});

scenario('a failure has a message and a status', (box) => {
	const data = recording(box);
	for (const [args, env, status, message] of [
		[['-i', data, '--nonsense'], {}, 2, /--nonsense/],
		[['-i', 'missing.data'], {}, 255, /missing\.data/],
		[['-i'], {}, 129, /requires a value/],
		[['-i', data], { PERF: 'no-such-perf' }, 127, /cannot run no-such-perf/],
	]) {
		const result = box.run([FLAME, ...args], { env });
		assert.deepEqual([result.status, result.stdout], [status, '']);
		assert.match(result.stderr, message);
	}
});
