// SPDX-License-Identifier: GPL-2.0-only
// A synthetic recording of a real binary, for the source view.
import { buildDivide, findInstruction } from '../perf/annotation.js';
import { output } from '../perf/command.js';
import { hex, word } from '../perf/harness.js';

export const BASE = 0x10000000n;

/**
 * Thread 1 divides under descend for the first six seconds, and thread 2 multiplies straight under
 * main for the next two. The second event has one sample of each, crossed over.
 */
export function record(box, { text, divisions = 6, name = 'divide' } = {}) {
	const binary = buildDivide(box, [], { text, name });
	const at = (fn, pattern, which) =>
		hex(BASE + binary.offset(findInstruction(box, binary, fn, pattern)[which]));
	const [division, product] = [at('divide', /^u?div/, 0), at('divide', /^i?mul/, 0)];
	const [descend, main] = [at('descend', /<divide>/, 1), at('main', /<descend>/, 1)];
	return box.synth(`
		build-id path=${word(binary.path)} id=${binary.id}
		event name=cpu-clock sample=callchain period=1000
		event name=misses:pp sample=callchain period=1
		comm pid=1 name=app
		mmap2 path=${word(binary.path)} start=${hex(BASE)} size=${hex(BASE)}
		comm pid=1 tid=2 name=app
		sample event=cpu-clock tid=1 step=1000000000 repeat=${divisions} chain=u,${division},${descend},${main}
		sample event=cpu-clock tid=2 step=1000000000 repeat=2 chain=u,${product},${main}
		sample event=misses:pp tid=1 chain=u,${product},${descend},${main}
		sample event=misses:pp tid=2 chain=u,${division},${main}`);
}

export function draw(box, ...args) {
	output(box, [...args, '-o', 'out.svg']);
	return box.path('out.svg');
}
