// SPDX-License-Identifier: GPL-2.0-only
// The other tests trust synth, so perf itself must read its recordings as they were meant.
import assert from 'node:assert/strict';
import { scenario, SYNTH } from './harness.js';

const squeeze = (text) => text.trim().split(/\s+/).join(' ');

for (const header of ['', 'pipe', 'swapped', 'zstd', 'pipe zstd']) {
	scenario(`perf prints a synthetic recording: ${header || 'plain'}`, (box) => {
		const app = box.image('app', ['main', 'work', 'rest']);
		const kernel = box.kernel(['sys_read']);
		const data = box.synth(`
      header ${header}
      event name=cycles sample=callchain,read members=1
      event name=instructions sample=callchain,read
      event name=cpu_core/mem/ sample=lbr
      comm name=Worker%201 pid=7 cpu=3
      ${app.mmap}
      ${kernel.mmap}
      sample chain=${kernel.chain('sys_read')},${app.chain('main')} read=10,20
      sample chain=u,${app.at('work')}*2 read=15,20
      sample event=cpu_core/mem/ chain=${app.chain('rest')} period=9 ${[
			`branches=${app.at('work')},${app.at('rest', 0)}`,
			`${app.at('main')},${app.at('work', 0)}`,
		]}`);
		const text = box.script(data, ['-F', 'comm,tid,cpu,time,period,event,ip,sym']);
		assert.equal(
			squeeze(text.replace(/^\t\s*[\da-f]+ /gm, '')),
			squeeze(`
        Worker 1 7 [003] 1.000250: 10 cycles: sys_read main
        Worker 1 7 [003] 1.000250: 20 instructions: sys_read main
        Worker 1 7 [003] 1.000500: 5 cycles: work
        Worker 1 7 [003] 1.000750: 9 cpu_core/mem/: rest work main`),
		);
	});

	scenario(`perf prints synthetic tracepoints: ${header || 'plain'}`, (box) => {
		const data = box.synth(`
      header ${header}
      event name=kmem:kmalloc fields=u64:bytes,string:site,char16:comm,s32:node
      sample .bytes=64 .site=here .comm=sh .node=-1 repeat=2`);
		const line = 'kmem:kmalloc: bytes=64 site=here comm=sh node=-1';
		assert.equal(squeeze(box.script(data, ['-F', 'trace:event,trace'])), `${line} ${line}`);
	});
}

scenario('perf prints synthetic side records and header features', (box) => {
	const data = box.synth(`
    header hostname=board osrelease=6.6.6 arch=aarch64 cmdline=perf,record,-g
    event switches
    comm name=sh exec
    fork pid=101 ppid=100
    switch preempt
    switch other=5
    lost count=3
    exit`);
	const shown = ['switch', 'lost', 'task'].map((kind) => `--show-${kind}-events`);
	const text = squeeze(box.script(data, ['--header', ...shown]));
	for (const expected of [
		'hostname : board # os release : 6.6.6 # arch : aarch64',
		'cmdline : perf record -g',
		'PERF_RECORD_COMM exec: sh:100/100',
		'PERF_RECORD_FORK(101:101):(100:100)',
		'PERF_RECORD_SWITCH OUT preempt',
		'PERF_RECORD_SWITCH_CPU_WIDE IN prev pid/tid: 5/5',
		'PERF_RECORD_LOST lost 3',
		'PERF_RECORD_EXIT(101:101)',
	])
		assert.ok(text.includes(expected), `${expected} is not in ${text}`);
});

scenario('synth refuses a misspelt key', (box) => {
	const { status, stderr } = box.run([SYNTH], { input: 'header pipe\nevent\nsample perod=1\n' });
	assert.equal(status, 1);
	assert.match(stderr, /line 3: .*'perod'/);
});
