// SPDX-License-Identifier: GPL-2.0-only
// switches.js PROGRAM COUNT [pipe]: a script for synth, in which 16 threads of the static build of
// deep.c sleep on 64 stacks, and wake each other from 16 or are woken by an interrupt.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';

const [path, count, format = ''] = process.argv.slice(2);
const symbols = execFileSync('nm', ['-n', '--defined-only', path], { encoding: 'utf8' }).split('\n');
const first = symbols.findIndex((line) => line.endsWith(' accept_peer'));
const inside = (index) => `0x${(BigInt(`0x${symbols[first + index].split(' ')[0]}`) + 8n).toString(16)}`;
const kernel = (base) => Array.from({ length: 6 }, (_, i) => `0xffffffff810${base}${i}010`);
const chain = (base, i) => `k,${kernel(base)},u,${[0, i & 7, i >> 3, 1, 2].map(inside)}`;
const sleeps = Array.from({ length: 64 }, (_, i) => chain(1, i));
const wakes = Array.from({ length: 16 }, (_, i) => chain(2, i));

console.log(`header ${format}
event name=context-switches period=1 sample=callchain switches
event name=sched:sched_waking sample=callchain fields=char16:comm,s32:pid,s32:prio,s32:target_cpu
mmap kernel path=[kernel.kallsyms]_text start=0xffffffff81000000 offset=0xffffffff81000000
comm pid=100 name=lean step=5000
mmap2 path=${encodeURI(path)} start=0x400000 size=0x100000 offset=0`);
for (let tid = 101; tid < 116; tid++) console.log(`fork tid=${tid} ppid=100 ptid=100`);
for (let done = 0, time = 2e9; done < count; done += 1000) {
	let text = '';
	for (let i = done; i < done + 1000; i++, time += 20000) {
		const tid = 100 + (i % 16);
		text += `sample tid=${tid} time=${time} chain=${sleeps[(i >> 4) % 64]}
switch out time=${time + 100}
sample event=sched:sched_waking tid=${100 + ((i + 1) % 16)} chain=${wakes[(i >> 10) % 16]} .pid=${tid} .common_flags=${i % 5 ? 0 : 8}
switch tid=${tid} time=${time + 8000}\n`;
	}
	if (!process.stdout.write(`${text}round\n`)) await once(process.stdout, 'drain');
}
