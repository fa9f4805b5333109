// SPDX-License-Identifier: GPL-2.0-only
// Synthetic recordings whose phases are known.
import { seededRandom } from './inputs.js';

const MS = 1e6;
const at = (ms) => `time=${Math.round((5000 + ms) * MS)}`;
const FUNCTIONS = 'main parse compile emit lex alloc copy hash serve collect wait'.split(' ');

function start(box, events) {
	const app = box.image('app', FUNCTIONS);
	const clock = `event name=cpu-clock period=${MS} sample=callchain`;
	const threads = ['comm pid=100 name=builder', app.mmap, 'comm tid=101 name=server'];
	return { app, lines: [clock, ...events, ...threads] };
}

/**
 * Twelve seconds at 1 kHz. On CPU 0, "builder" parses until 4 s, compiles until 6 s and then
 * emits, always calling the same leaves at random. On CPU 1, "server" serves in the first half of
 * each second from 2 s to 10 s, and then collects for 100 ms.
 */
export function phasesRecording(box) {
	const { app, lines } = start(box, []);
	const random = seededRandom(1);
	const sample = (tid, ms, stack) =>
		lines.push(`sample tid=${tid} cpu=${tid - 100} ${at(ms)} chain=${app.chain(stack)}`);
	for (let ms = 0; ms < 12000; ms++) {
		const phase = ms < 4000 ? 'parse' : ms < 6000 ? 'compile' : 'emit';
		sample(100, ms, [
			'main',
			phase,
			['lex', 'alloc', 'copy', 'hash'][Math.floor(random() * 4)],
		]);
		if (ms >= 2000 && ms < 10000 && ms % 1000 < 600)
			sample(101, ms + 0.5, ms % 1000 < 500 ? 'main;serve' : 'main;serve;collect');
	}
	return box.synth(lines.join('\n'));
}

/** Four seconds in which "builder" runs, and "server" too, except that it sleeps from 1 s to 3 s. */
export function napRecording(box) {
	const switches = 'event name=context-switches period=1 sample=callchain switches';
	const { app, lines } = start(box, [switches]);
	for (let ms = 0; ms < 4000; ms++) {
		const server = `tid=101 cpu=1 ${at(ms)}`;
		lines.push(`sample tid=100 cpu=0 ${at(ms)} chain=${app.chain('main;emit')}`);
		if (ms === 1000) {
			const chain = app.chain('main;wait');
			lines.push(`sample event=context-switches ${server} chain=${chain}`, 'switch out');
		}
		if (ms === 3000) lines.push(`switch ${server}`);
		if (ms < 1000 || ms >= 3000)
			lines.push(`sample ${server} chain=${app.chain('main;serve')}`);
	}
	return box.synth(lines.join('\n'));
}

/**
 * Twelve seconds of "app", which runs until 3 s and then a tenth of the time, and "compactor", which wakes at 2, 3 and 4 s for
 * 51, 53 and 51 samples. At 6 s it runs for 620 ms, with a pause of 4 ms after each 120.
 */
export function burstsRecording(box) {
	const { app } = start(box, []);
	const lines = [
		`event name=cpu-clock period=${MS} sample=callchain`,
		'comm pid=100 name=app',
		app.mmap,
		'comm tid=101 name=compactor',
	];
	const bursts = [[2000, 51], [3000, 53], [4000, 51], ...[0, 1, 2, 3, 4].map((n) => [6000 + 124 * n, 120])];
	for (let ms = 0; ms < 12000; ms++) {
		if (ms < 3000 || ms % 10 === 9) lines.push(`sample tid=100 ${at(ms)} chain=${app.chain('main;serve')}`);
		if (bursts.some(([from, length]) => ms >= from && ms < from + length))
			lines.push(`sample tid=101 ${at(ms + 0.123457)} chain=${app.chain(['main', 'collect', ms % 2 ? 'copy' : 'hash'])}`);
	}
	return box.synth(lines.join('\n'));
}
