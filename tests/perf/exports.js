// SPDX-License-Identifier: GPL-2.0-only
// The recording that every export is checked on.
import { word } from './harness.js';

export const HOSTILE = 'pool<void (int)>::"q\\n\\N" &lt; </script> {a|b} é';
export const BINARY = Buffer.from('bad\xff\x1b[2Jbyte', 'latin1');

/** Milliseconds of cpu-clock, by thread. The worker runs from 7 to 9 ms, and at 20. */
export const STACKS = {
	'app': { 'main;walk;visit;walk;leaf': 4, 'main;walk': 2, 'main;write;sys_write': 1 },
	'Worker "1"': { [`run;${HOSTILE}`]: 3 },
};

/** Ten samples of 1 ms, and with @twoEvents two page faults that weigh 50 each. */
export function recording(box, { twoEvents = false, leaves = 4, more = '' } = {}) {
	const app = box.image('app', ['main', 'walk', 'visit', 'leaf', 'write', 'run', HOSTILE, BINARY]);
	const kernel = box.kernel(['sys_write']);

	return box.synth(`
		header date=1700000000
		event name=cpu-clock sample=callchain period=1000000
		${twoEvents ? 'event name=page-faults sample=callchain period=50' : ''}
		${kernel.mmap}
		comm name=app time=1000000000 step=1000000
		${app.mmap} id=${app.id}
		fork tid=101 ppid=100 ptid=100
		comm name=${word('Worker "1"')}
		sample tid=100 chain=${app.chain('main;walk')} period=1000000 time=1001000000
		sample chain=${app.chain('main;walk;visit;walk;leaf')} period=1000000 repeat=${leaves}
		sample chain=${app.chain('main;walk')} period=1000000
		sample chain=${kernel.chain('sys_write')},${app.chain('main;write')} period=1000000
		sample tid=101 chain=${app.chain(['run', HOSTILE])} period=1000000 repeat=2
		sample chain=${app.chain(['run', HOSTILE])} period=1000000 time=${1017000000 + leaves * 1000000}
		${twoEvents ? `sample event=page-faults chain=${app.chain(['run', 7])} period=50 repeat=2` : ''}
		${more}`);
}

/** Writes @data in @format to a file: { file, stdout, notices }. */
export function convert(box, data, format, args = []) {
	const result = box.flameOk(data, ['--format', format, ...args]);
	// The synthetic program has symbols alone.
	const notices = result.notices.filter(({ text }) => !text.includes('without debug info'));

	return { ...result, notices, file: box.write(`out.${format}`, result.bytes) };
}

export function tally(stacks, stack, weight) {
	stacks[stack] = (stacks[stack] ?? 0) + weight;
}
