// SPDX-License-Identifier: GPL-2.0-only
// The SVGs that the viewer's tests open, made by the product from inputs whose numbers are known.
import path from 'node:path';
import { BUILD } from '../perf/harness.js';

/** 1,000 samples. `inner` has two callers, and calls itself under one of them. */
export const PLAIN = `
main 50
main;left 100
main;left;inner 200
main;left;inner;inner 100
main;right 250
main;right;inner 50
main;right;Other 200
idle 50
`;

let serial = 0;

/** The path of the SVG that perf-flame makes of folded text. */
export function svgOfFolded(box, text, args = []) {
	const name = box.path(`graph-${++serial}`);
	box.write(`${name}.folded`, text);
	box.output([path.join(BUILD, 'perf-flame'), ...args, '-o', `${name}.svg`, `${name}.folded`]);
	return `${name}.svg`;
}

export function svgOfComparison(box, before, after, args = []) {
	return svgOfFolded(box, after, ['--diff', box.write('old.folded', before), ...args]);
}

/** The path of a recording's SVG, through flame.so. */
export function svgOfRecording(box, data, args = []) {
	return box.write(`graph-${++serial}.svg`, box.flameOk(data, args).bytes);
}

/**
 * Two processes, three threads, three images and two events. Of cpu-clock:
 *
 *   server 10/10  main;serve;compress      40 samples of 1 ms, on CPU 0
 *   server 10/10  main;serve;write;sys_write   10 of 1 ms
 *   worker 10/11  main;compress            15 of 2 ms, on CPU 1
 *   client 20/20  main;write               20 of 1 ms
 *
 * and 7 page faults in the client's main.
 */
export function serverRecording(box) {
	const app = box.image('app', ['main', 'serve']);
	const lib = box.image('libz.so', ['compress', 'write'], { start: 0x800000 });
	const kernel = box.kernel(['sys_write']);
	const served = `${app.at('serve')},${app.at('main')}`;
	return box.synth(`
		header hostname=testhost osrelease=6.1.0 cmdline=perf,record,-g,./server
		event name=cpu-clock sample=callchain
		event name=page-faults sample=callchain
		${kernel.mmap}
		comm pid=20 name=client
		${app.mmap}
		${lib.mmap}
		comm pid=10 name=server
		${app.mmap}
		${lib.mmap}
		comm tid=11 name=worker
		sample tid=10 cpu=0 period=1000000 chain=u,${lib.at('compress')},${served} repeat=40
		sample period=1000000 chain=k,${kernel.at('sys_write')},u,${lib.at('write')},${served} repeat=10
		sample tid=11 cpu=1 period=2000000 chain=u,${lib.at('compress')},${app.at('main')} repeat=15
		sample pid=20 period=1000000 chain=u,${lib.at('write')},${app.at('main')} repeat=20
		sample event=page-faults period=1 chain=u,${app.at('main')} repeat=7`);
}

/** Numbers from 0 up to 1, the same for each `seed`. */
export function seededRandom(seed) {
	return () => {
		seed = (seed + 0x9e3779b9) | 0;
		const mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
		return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
	};
}

/** Names of every kind, which sort differently by bytes, by UTF-16 and by locale. */
export const NAMES = [
	'run',
	'run.cold',
	'Run',
	'std::sort',
	'java/io/File',
	'lock_[k]',
	'read_[k]',
	'read',
	'step_[i]',
	'hot_[j]',
	'-',
	'é',
	'\uff21',
	'😀',
];

/** Folded text of random stacks of NAMES. */
export function randomFolded(seed, lines) {
	const random = seededRandom(seed);
	const upTo = (limit) => Math.floor(random() * limit);
	const stack = () =>
		Array.from({ length: 1 + upTo(6) }, () => NAMES[upTo(1 + upTo(NAMES.length))]);
	return Array.from({ length: lines }, () => `${stack().join(';')} ${40 + upTo(200)}\n`).join('');
}

export const LOWER_BOUND =
	'std::_Rb_tree<int, std::pair<int const, shop::Cart>, std::less<int>, std::allocator<int> >::_M_lower_bound(int const&)';

/** 1,000 samples of C++, with an inlined frame, recursion, the kernel and the standard library. */
export const SHOP = `
main;shop::total(int);std::map<int, shop::Cart>::at_[i];${LOWER_BOUND} 180
main;shop::total(int);std::map<int, shop::Cart>::at_[i];shop::hash<int>(int) 120
main;shop::total(int);shop::hash<char>(char) 100
main;std::sort<int*>;shop::less;shop::hash<int>(int) 150
main;std::sort<int*>;std::sort<int*>;shop::less 200
main;shop::save;write;vfs_write_[k] 249
main;shop::save;shop::rare 1
`;
