// SPDX-License-Identifier: GPL-2.0-only
// What is measured, and the targets. A row's measure() gives its figures, each with a bound.
import { statSync } from 'node:fs';
import { installed, node, peakMegabytes, race, run } from './measure.js';

export const script = (input) => `"$PERF" script -i ${input}`;
export const floor = (input) => `${script(input)} --dlfilter ./floor.so`;
export const flame = (input, ...options) =>
	`${script(input)} --dlfilter ../flame.so ${options.map((option) => `--dlarg=${option}`).join(' ')} > out`;
export const command = (input) => `../perf-flame -i ${input} > out`;

// For a figure that rests on a difference no larger than the noise of one run.
const MANY_ROUNDS = 31;

export const atMost = (what, value, limit, unit = 'x') => ({ what, value, unit, target: `<= ${limit}`, met: value <= limit });
export const atLeast = (what, value, limit, unit = 'x') => ({ what, value, unit, target: `>= ${limit}`, met: value >= limit });

// Races the plugin against the floor and its rivals. RIVALS=0 leaves out those, which are slow.
function recording(name, title, input, { ofFloor, ofBaseline, more, inputs = [] }) {
	return {
		name, title, inputs: [input, ...inputs],
		measure() {
			const rivals = process.env.RIVALS === '0' ? {} : {
				baseline: `${script(input)} > /dev/null`,
				// On distinct stacks it would take all the machine's memory. To fail only shortens its time.
				report: `ulimit -v ${4 << 20}; "$PERF" report -i ${input} --stdio -g folded > /dev/null || true`,
				...(installed('inferno-flamegraph') &&
					{ inferno: `${script(input)} | inferno-collapse-perf | inferno-flamegraph > out` }),
				...(installed('samply') && { samply: `samply import ${input} --save-only -o out.json` }),
			};
			const time = race({ flame: flame(input), floor: floor(input), ...rivals });

			return [
				ofFloor && atMost('time over the floor\'s', time.flame / time.floor, ofFloor),
				ofBaseline && time.baseline && atLeast('faster than perf script', time.baseline / time.flame, ofBaseline),
				time.report && atLeast('faster than perf report', time.report / time.flame, 1),
				time.inferno && atLeast('faster than inferno', time.inferno / time.flame, 1),
				time.samply && atLeast('faster than samply', time.samply / time.flame, 1),
				more?.(time, input),
			].filter(Boolean);
		},
	};
}

// A stack is complete when it reaches the program's entry point.
function completeStacks(time, input) {
	const theirs = run(`${script(input)} --no-inline -F ip,sym`).stdout.match(/ _start\n\n/g).length;
	const ours = run(`${flame(input, '--format=folded', '--weight=samples', '--by=none')} && cat out`).stdout
		.match(/^_start[; ].*/gm).reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);

	return atLeast('complete stacks, against perf\'s', ours, theirs, '');
}

function ownMegabytes(samples) {
	const peak = (reader) => peakMegabytes(`${node('replay.js')} shallow.pipe ${samples}`, reader);
	const megabytes = peak(flame('-')) - peak(floor('-'));

	console.log(`    ${samples} samples: ${megabytes.toFixed(1)} MB more than the floor`);
	return megabytes;
}

function text(name, title, limit) {
	const [small, large] = [`${name}-100m.txt`, `${name}-1g.txt`];

	return {
		name, title, inputs: [small, large],
		measure() {
			const time = race({ '100 MB': command(small), 'wc': `LC_ALL=C wc -w ${small}`, '1 GB': command(large) });

			return [
				atMost('time over that of wc -w', time['100 MB'] / time.wc, limit),
				atMost('time at ten times the size', time['1 GB'] / time['100 MB'], 12),
			];
		},
	};
}

const FORMATS = ['folded', 'top', 'pprof', 'firefox', 'speedscope', 'callgrind', 'dot', 'chrome'];

export const rows = [
	recording('shallow', '-g, 1M samples, about 5 deep', 'shallow-1m.data', { ofFloor: 1.2 }),
	recording('deep-200k', '-g, 200k samples, about 40 deep', 'deep-200k.data', { ofBaseline: 10 }),
	recording('deep', '-g, 1M samples, about 40 deep', 'deep-1m.data', { ofFloor: 2, ofBaseline: 30 }),
	recording('distinct', '-g, 1M samples, nearly all distinct', 'distinct-1m.data', { ofBaseline: 8 }),
	recording('dwarf', 'C++ with debug info, --call-graph dwarf, 20k samples', 'dwarf.data',
		{ ofBaseline: 25, more: completeStacks }),
	recording('build', 'a parallel build, --call-graph dwarf', 'build.data', { ofBaseline: 100 }),
	recording('tiny', '100 samples', 'tiny.data',
		{ more: (time) => atMost('time beyond the floor\'s', 1000 * (time.flame - time.floor), 30, ' ms') }),
	recording('bulky', 'a program with over 100 MB of debug info that it does not run', 'bulky.data', {
		more() {
			const time = race({ with: flame('bulky.data'), without: flame('lean.data') });

			return atMost('time over that without it', time.with / time.without, 1.5);
		},
		inputs: ['lean.data'],
	}),
	{
		name: 'kernel', title: 'kernel samples, with a full vmlinux',
		skip: !process.env.VMLINUX && 'set VMLINUX to a kernel image with debug info',
		inputs: ['kernel-10.data', 'kernel-10000.data'],
		measure() {
			const [few, many] = this.inputs.map((input) => `${input} --vmlinux "$VMLINUX"`);
			const time = race({ few: flame(few), many: flame(many), floor: floor(few) }, MANY_ROUNDS);

			console.log(`    vmlinux has ${Math.round(statSync(process.env.VMLINUX).size / 1e6)} MB`);
			return [atMost('10 functions, over 10,000', (time.few - time.floor) / (time.many - time.floor), 0.2)];
		},
	},
	{
		name: 'tracepoint', title: '1M tracepoint samples, --weight FIELD', inputs: ['tracepoint-1m.data'],
		measure() {
			const time = race({ flame: flame(this.inputs[0], '--weight=bytes_alloc'), floor: floor(this.inputs[0]) });

			return [atMost('time over the floor\'s', time.flame / time.floor, 2)];
		},
	},
	{
		name: 'memory', title: '1M and 10M samples over the same stacks', inputs: ['shallow.pipe'],
		measure() {
			const before = ownMegabytes(1e6);

			return [atMost('own memory, 10M over 1M', ownMegabytes(1e7) / before, 1.2)];
		},
	},
	text('script', 'perf script text to SVG', 1),
	text('folded', 'folded text to SVG', 3),
	{
		name: 'command', title: 'perf flame on 200k samples', inputs: ['deep-200k.data'],
		measure() {
			const time = race({ command: command(this.inputs[0]), plugin: flame(this.inputs[0]) }, MANY_ROUNDS);

			return [atMost('time over the plugin\'s', time.command / time.plugin, 1.1)];
		},
	},
	{
		name: 'formats', title: 'each output format, 1M samples', inputs: ['deep-1m.data'],
		measure() {
			const time = race(Object.fromEntries(['svg', ...FORMATS].map((format) =>
				[format, flame(this.inputs[0], `--format=${format}`)])));

			return FORMATS.map((format) => atMost(`${format} over svg`, time[format] / time.svg, 2));
		},
	},
	{
		name: 'viewer', title: 'the viewer in a browser', inputs: [],
		measure() {
			const lines = run(node('../../tests/browser/bench.js')).stdout.split('\n');

			return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line))
				.map(({ what, value, limit, unit }) => atMost(what, value, limit, unit));
		},
	},
];
