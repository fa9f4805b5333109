// SPDX-License-Identifier: GPL-2.0-only
// Options of perf record that change what a recording holds, or how a sample is laid out.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { DWARF, FOLDED } from './fixtures.js';
import {
	assertLikely,
	assertMost,
	assertNotice,
	parseFolded,
	PERF,
	scenario,
	skip,
	total,
} from './harness.js';

const WHOLE = /^tree;_start;.*;main;render;layout;measure;draw$/;

for (const flags of [
	'--sample-identifier --sample-cpu --data --weight --transaction',
	'--intr-regs --raw-samples --data-page-size --code-page-size',
	'--per-thread --no-timestamp',
	'--no-inherit -e {task-clock,cpu-clock}:S',
	'--buildid-mmap',
	'--no-buildid',
	'--count 500000 --clockid mono',
]) {
	scenario(`DWARF with ${flags}`, (box) => {
		const tree = box.compile('tree.c', ['-fomit-frame-pointer']);
		const record = box.recordCommand([...DWARF, '-N', ...flags.split(' ')]);
		if (flags.includes('--count')) record.splice(record.indexOf('-F'), 2);
		const { status, stderr } = box.run([...record, tree]);
		if (status) skip(`perf record refuses: ${stderr.split('\n')[0]}`);
		assertMost(box.counts('perf.data'), /;draw$/, WHOLE, 0.9);
	});
}

scenario('a process that was running before the recording', async (box) => {
	const edges = box.compile('edges.c', ['-fomit-frame-pointer']);
	const run = box.start([edges, 'until_stopped', 'busy']);
	try {
		await once(run.child.stderr, 'data');
		const data = box.record(['sleep', '0.2'], [...DWARF, '-p', `${run.child.pid}`]);
		assertMost(box.counts(data), /;work$/, /^edges;_start;.*;main;until_stopped;work$/, 0.9);
	} finally {
		run.signal('SIGKILL');
	}
});

scenario('a program of a container that is gone comes from the build-id cache', (box) => {
	if (box.run(['unshare', '-rm', 'true']).status) skip('mount namespaces are not allowed here');
	box.compile('tree.c', ['-fomit-frame-pointer'], { name: 'built' });
	const record = box.recordCommand(['--all-user', '--user-callchains', ...DWARF]);
	const inside = 'mkdir app && mount -t tmpfs none app && mv built app/tree && "$@" app/tree';
	const { status, stderr } = box.run(['unshare', '-rm', 'sh', '-c', inside, 'sh', ...record]);
	if (status) skip(`cannot record in a container: ${stderr.split('\n')[0]}`);
	assertMost(box.counts('perf.data'), /;draw$/, WHOLE, 0.9);
});

for (const flags of [[], ['-z'], ['--threads']]) {
	scenario(`samples that were really lost: ${flags[0] ?? 'plain'}`, (box) => {
		// While perf record is stopped, nothing empties its small buffer.
		const stall = 'kill -STOP $PPID; "$0"; kill -CONT $PPID; "$0"';
		const command = ['sh', '-c', stall, box.compile('tree.c')];
		const data = box.record(command, ['-g', '-N', '-m', '1', ...flags]);
		const printed = box.script(data, ['-G', '-F', 'event', '--show-lost-events']);
		const lost = Array.from(printed.matchAll(/PERF_RECORD_LOST lost (\d+)/g)).reduce(
			(sum, [, count]) => sum + Number(count),
			0,
		);
		assertLikely(lost, 'perf saw no loss');

		const result = box.flameOk(data, [...FOLDED, '--weight=samples']);
		const kept = total(parseFolded(result.stdout));
		const stats = box.output([PERF, 'report', '-i', data, '--stats']);
		const tallied = Number(
			stats.match(/stats:\n +SAMPLE events: +\d+\n +LOST_SAMPLES events: +(\d+)/)?.[1] ?? 0,
		);
		const most = Math.max(lost, tallied);
		assertNotice(result, (100 * most) / (most + kept), /lost/);
	});
}

scenario('a file of perf stat record has no samples', (box) => {
	if (box.run([PERF, 'stat', 'record', '-e', 'task-clock', 'true']).status)
		skip('perf stat is not allowed here');
	const { status, stdout, stderr } = box.flame('perf.data');
	assert.ok(status > 0);
	assert.equal(stdout, '');
	// perf 7.3 cannot read the header that it has written.
	assert.match(stderr, /^flame: no samples|^Invalid HEADER_COMPRESSED/m);
});
