// SPDX-License-Identifier: GPL-2.0-only
// What patches/ changes in perf, and what it leaves alone, as seen by the filter in probe.c.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { BUILD, need, needPatchedPerf, PERF, scenario } from './harness.js';

const PROBE = `${BUILD}/probe.so`;
const RAN = 'start\nstop after 3\n';
const [EINVAL, EIO] = [256 - 22, 256 - 5];

function recording(box) {
	const script =
		'event\ncomm name=app\nsample ip=0x1000 repeat=2\ncomm pid=200 name=other\nsample ip=0x1000';
	return box.synth(script, 'perf.data');
}

/** The body gets a function that runs perf script on three samples, and gives [status, stdout]. */
function anyPerf(name, body) {
	scenario(name, (box) => {
		recording(box);
		body((...args) => {
			const { status, stdout } = box.run([PERF, 'script', ...args]);
			return [status, stdout];
		}, box);
	});
}

function patchedPerf(name, body) {
	anyPerf(name, (script, box) => {
		needPatchedPerf();
		body(script, box);
	});
}

patchedPerf('-s lang lists shared objects', (script, box) => {
	assert.match(box.run([PERF, 'script', '-s', 'lang']).stderr, /^ {2}so +\[Shared object\]$/m);
});

patchedPerf("a script sees the samples that perf's filters keep, and none is printed", (script) => {
	assert.deepEqual(script('-s', PROBE), [0, RAN]);
	assert.deepEqual(script('-s', PROBE, '--pid', '200'), [0, 'start\nstop after 1\n']);
});

patchedPerf('a script is named by its extension or by so:', (script, box) => {
	for (const name of ['here.so', 'a:b/c.so', 'plain', 'exec/dlfilters/installed.so'])
		box.write(name, fs.readFileSync(PROBE));
	box.env.PERF_EXEC_PATH = box.path('exec');
	for (const name of ['here.so', 'a:b/c.so', 'so:plain', 'installed.so'])
		assert.deepEqual(script('-s', name), [0, RAN], name);
	assert.deepEqual(script('here.so', '-x'), [0, 'start [-x]\nstop after 3\n']);
	assert.deepEqual(script('-s', 'missing.so', '-s', 'here.so'), [0, RAN]);
	assert.deepEqual(script('-s', 'missing.so'), [255, '']);
});

patchedPerf("a script's arguments arrive whole, even those that perf knows", (script) => {
	assert.deepEqual(script('-s', PROBE, '--dlarg=first', '--', 'record', '-i', 'a b', ''), [
		0,
		'start [first] [record] [-i] [a b] []\nstop after 3\n',
	]);
});

patchedPerf("a script's failure is perf's, and only what started is stopped", (script) => {
	assert.deepEqual(script('-s', PROBE, 'fail-stop'), [EIO, 'start [fail-stop]\nstop after 3\n']);
	assert.deepEqual(script('-s', PROBE, 'fail-start'), [EINVAL, 'start [fail-start]\n']);
	assert.deepEqual(script('-s', PROBE, '-C', 'nonsense'), [255, '']);
});

patchedPerf('a script cannot have a filter too', (script, box) => {
	const { status, stdout, stderr } = box.run([PERF, 'script', '-s', PROBE, '--dlfilter', PROBE]);
	assert.deepEqual([status, stdout], [255, '']);
	assert.match(stderr, /cannot be used with --dlfilter/);
});

patchedPerf('a script keeps the terminal, where a filter gets the pager', (script, box) => {
	need('script');
	const env = { PERF_PAGER: 'sed s/^/paged:/', PERF, PROBE };
	const onTerminal = (way) =>
		box.output(['script', '-qec', `"$PERF" script ${way} "$PROBE"`, '/dev/null'], { env });
	assert.match(onTerminal('-s'), /^start on a terminal\r$/m);
	assert.match(onTerminal('--dlfilter'), /^paged:start\r$/m);
});

anyPerf("--dlfilter prints what is kept, always stops, and ignores stop's result", (script) => {
	const filter = (argument) => script('-F', 'tid', '--dlfilter', PROBE, `--dlarg=${argument}`);
	const [status, stdout] = filter('fail-stop');
	assert.deepEqual(
		[status, stdout.replace(/\s+/g, ' ')],
		[0, 'start [fail-stop] 100 100 200 stop after 3 '],
	);
	assert.deepEqual(filter('fail-start'), [EINVAL, 'start [fail-start]\nstop after 0\n']);
});

anyPerf('a script in no known language is refused', (script) => {
	for (const name of ['probe.so.1', 'probe', 'nolang:probe'])
		assert.equal(script('-s', name)[0], 129, name);
});
