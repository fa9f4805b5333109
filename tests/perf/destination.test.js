// SPDX-License-Identifier: GPL-2.0-only
// The file of -o: signals while it is written, and links that lead to no file yet.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { assertFails, COMMAND, flame, output, start, until } from './command.js';
import { small } from './fixtures.js';
import { PERF, ROOT, scenario, skip } from './harness.js';

const input = 'a;b 2\n';
const files = (box, folder) => fs.readdirSync(box.path(folder)).sort();

/** The start of a command that runs with sources/slow_disk.c. */
function onSlowDisk(box, ...flags) {
	const shim = box.compile(path.join(ROOT, 'tests/perf/sources/slow_disk.c'), ['-D_GNU_SOURCE', '-shared', '-fPIC', ...flags]);
	return ['env', `LD_PRELOAD=${shim}`, 'ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0', `PERF=${PERF}`];
}

for (const [name, command] of Object.entries({
	'perf-flame on text': (box) => [COMMAND, box.write('in', input), '-o', 'out/x.svg'],
	'perf-flame on a recording': (box) => [COMMAND, small(box), '-o', 'out/x.svg'],
	'flame.so': (box) => box.flameCommand(small(box), ['-o', 'out/x.svg']),
})) {
	scenario(`a signal during the write ends it, and leaves only the old file: ${name}`, async (box) => {
		const slow = [...onSlowDisk(box), ...command(box)];
		box.write('out/x.svg', 'old');
		for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
			fs.rmSync(box.path('writing'), { force: true });
			const job = start(box, slow);
			await until(() => fs.existsSync(box.path('writing')));
			process.kill(signal === 'SIGKILL' ? -job.pid : job.pid, signal);

			assert.notEqual((await job.ended).status, 0);
			assert.equal(box.read('out/x.svg'), 'old', signal);
			assert.deepEqual(files(box, 'out'), ['x.svg']);
		}
	});
}

scenario('where files must have a name, a signal waits for the whole new one', async (box) => {
	box.write('out/x.folded', 'old');
	const job = start(box, [...onSlowDisk(box, '-DNO_TMPFILE'), COMMAND, box.write('in', input), '-o', 'out/x.folded']);
	await until(() => fs.existsSync(box.path('writing')));
	assert.match(files(box, 'out')[0], /^\.flame-/);
	job.kill('SIGTERM');
	fs.rmSync(box.path('writing'));

	assert.equal((await job.ended).status, 'SIGTERM');
	assert.equal(box.read('out/x.folded'), input);
	assert.deepEqual(files(box, 'out'), ['x.folded']);
});

scenario('a link to a missing file stays a link, and the file is made', (box) => {
	fs.mkdirSync(box.path('a/b'), { recursive: true });
	fs.symlinkSync(box.path('a/next'), box.path('first.folded'));
	fs.symlinkSync('b/last', box.path('a/next'));
	assertFails(flame(box, ['-o', 'first.folded', '--focus=zzz'], { input }), 1, /sample/);
	assert.deepEqual(files(box, 'a/b'), []);
	output(box, ['-o', 'first.folded'], { input });

	assert.equal(box.read('a/b/last'), input);
	assert.equal(fs.readlinkSync(box.path('first.folded')), box.path('a/next'));
	assert.equal(fs.readlinkSync(box.path('a/next')), 'b/last');

	fs.symlinkSync('no/such', box.path('lost'));
	fs.symlinkSync('loop', box.path('loop'));
	assertFails(flame(box, ['-o', 'lost'], { input }), 1, /cannot write lost: No such/);
	assertFails(flame(box, ['-o', 'loop'], { input }), 1, /cannot write loop: Too many levels/);
});

scenario("in a folder like /tmp, another user's link to a missing file is not followed", (box) => {
	if (process.getuid()) skip('only root can give a file away');
	fs.mkdirSync(box.path('tmp'));
	fs.chmodSync(box.path('tmp'), 0o1777);
	fs.symlinkSync('../made', box.path('tmp/link'));
	fs.lchownSync(box.path('tmp/link'), 65534, 65534);

	assertFails(flame(box, ['-o', 'tmp/link'], { input }), 1, /Permission denied/);
	assert.deepEqual(files(box, '.'), ['tmp']);
});
