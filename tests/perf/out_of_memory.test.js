// SPDX-License-Identifier: GPL-2.0-only
// Our allocations fail in turn: a seeded few of them, or with EVERY_ALLOCATION set, all.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { buildDivide } from './annotation.js';
import { sampleAt } from './binaries.js';
import { DWARF, seeded, small, smallApp } from './fixtures.js';
import { COMMAND, FLAME, PERF, ROOT, scenario, skip } from './harness.js';

const OLD = 'the last graph\n';

function failEach(box, command) {
	if (process.env.ASAN_RUNTIME) skip('ASan has its own malloc');
	const shim = box.compile(path.join(ROOT, 'tests/perf/sources/failing_malloc.c'), ['-shared', '-fPIC']);
	// libtraceevent, which is linked into flame.so, does not survive a failure here.
	const SPARED = /^.* extend_token$/m.exec(box.output(['nm', '-S', FLAME]))?.[0] ?? '';
	const random = seeded(1);
	const attempt = (n) => {
		fs.rmSync(box.path('failed'), { force: true });
		box.write('out', OLD);
		const env = { LD_PRELOAD: shim, FAIL_AT: `${n}`, SPARED, PERF };
		const result = box.run(command, { env });
		return { ...result, out: fs.readFileSync(box.path('out'), 'latin1') };
	};
	const whole = attempt(0);
	assert.equal(whole.status, 0, whole.stderr);

	const faults = [];
	let refused = 0;
	for (let n = 1; ; n += process.env.EVERY_ALLOCATION ? 1 : 1 + random(40)) {
		const { status, signal, stderr, out } = attempt(n);
		if (!fs.existsSync(box.path('failed'))) break;
		refused += status !== 0;
		if (signal || status > 2) faults.push(`${n}: ${signal ?? status} ${stderr}`);
		else if (!status && out !== whole.out) faults.push(`${n}: another result, with status 0`);
		else if (status && out !== OLD) faults.push(`${n}: the old file is gone`);
		else if (status && !/memory/.test(stderr)) faults.push(`${n}: ${stderr}`);
	}
	assert.deepEqual(faults, []);
	assert.ok(refused > 0);
	assert.deepEqual(fs.readdirSync(box.dir).filter((name) => name.startsWith('.flame-')), []);
}

scenario('memory runs out while a real recording is unwound and drawn', (box) => {
	const data = box.record([box.compile('tree.c')], [...DWARF, '-F', '199']);
	failEach(box, box.flameCommand(data, ['-o', 'out']));
});

scenario('memory runs out in fields, off-CPU time, filters and a comparison', (box) => {
	const app = smallApp(box);
	const data = box.synth(`
    event name=sched:sched_switch sample=callchain fields=s32:next_pid,s64:prev_state,char16:next_comm
    ${app.exec}
    sample pid=100 chain=${app.chain('main;parse')} .next_pid=7 .prev_state=1 .next_comm=a
    sample pid=7 chain=${app.chain('main;draw')} .next_pid=100 .next_comm=b`);
	const options = ['--off-cpu', '--by=field:next_comm', '--hide=main'];
	box.flameOk(data, [...options, '-o', 'old.svg']);
	failEach(box, box.flameCommand(data, [...options, '--diff=old.svg', '-o', 'out']));
});

scenario('memory runs out while text and an SVG are merged', (box) => {
	const data = small(box);
	box.flameOk(data, ['-o', 'a.svg']);
	failEach(box, [COMMAND, 'a.svg', box.write('b.txt', box.script(data)), '-o', 'out']);
});

scenario('memory runs out while code and source are read', (box) => {
	const binary = buildDivide(box);
	box.flameOk(sampleAt(box, binary, binary.marks('divide')), ['-o', 'a.svg']);
	failEach(box, [COMMAND, 'a.svg', '--format=annotate', '-o', 'out']);
});

for (const format of ['folded', 'top', 'pprof', 'firefox', 'speedscope', 'callgrind', 'dot', 'chrome']) {
	scenario(`memory runs out while ${format} is written`, (box) => {
		const input = box.write('in.folded', 'main;a;b 3\nmain;a;a 2\nmain;c 1\n');
		failEach(box, [COMMAND, input, `--format=${format}`, '-o', 'out']);
	});
}
