// SPDX-License-Identifier: GPL-2.0-only
// Addresses change their meaning at random, and every sample must have the names of its time.
import assert from 'node:assert/strict';
import { seeded } from './fixtures.js';
import { COMMAND, hex, parseFolded, scenario, word } from './harness.js';

const SLOTS = [0x400000, 0x500000, 0x600000];
const NAMES = ['a', 'b', 'c', 'd'];
const CPUS = 4;

/** Records in the order of time, and the stacks that they mean. */
function history(box, random) {
	const images = NAMES.map((name) => box.image(`${name}.so`, [`${name}0`, `${name}1`]));
	const [records, expected, processes] = [[], {}, new Map()];
	const anyThread = (pid) => `pid=${pid} tid=${pid + 10 * random(2)}`;
	const startThread = (pid) => records.push(`fork pid=${pid} tid=${pid + 10} ptid=${pid}`);
	const map = (pid, slot) => {
		const image = (processes.get(pid)[slot] = random(images.length));
		const where = `start=${hex(SLOTS[slot])} size=0x2000`;
		records.push(`mmap2 ${anyThread(pid)} path=${word(images[image].path)} ${where}`);
	};
	const exec = (pid) => {
		processes.set(pid, []);
		records.push(`comm pid=${pid} name=app exec`);
		SLOTS.forEach((_, slot) => map(pid, slot));
	};
	const reusePid = (pid, parent) => {
		records.push(
			`exit pid=${pid} tid=${pid + 10}`,
			`exit pid=${pid}`,
			`fork pid=${pid} ppid=${parent}`,
		);
		startThread(pid);
		processes.set(pid, [...processes.get(parent)]);
	};
	const sample = (pid) => {
		const frames = Array.from({ length: 1 + random(4) }, () => [
			random(SLOTS.length),
			random(2),
		]);
		const chain = frames.map(([slot, index]) => hex(SLOTS[slot] + 0x1010 + index * 0x100));
		const stack = frames
			.map(([slot, index]) => NAMES[processes.get(pid)[slot]] + index)
			.join(';');
		records.push(`sample ${anyThread(pid)} chain=u,${chain.reverse()}`);
		expected[stack] = (expected[stack] ?? 0) + 1;
	};

	[1, 2, 3].forEach(exec);
	for (let step = 0; step < 3000; step++) {
		const [pid, other, action] = [1 + random(3), 1 + random(3), random(40)];
		if (action === 0) exec(pid);
		else if (action < 4) map(pid, random(SLOTS.length));
		else if (action === 4 && pid !== other) reusePid(pid, other);
		else sample(pid);
	}
	return { records, expected };
}

const timed = (records, time) => records.map((record, i) => `${record} time=${1000 + time(i)}`);

/** As perf record writes them: the buffer of one CPU after another, in rounds. */
function perCpu(records, random) {
	const lines = [];
	for (let at = 0; at < records.length; at += 100) {
		const buffers = Array.from({ length: CPUS }, () => []);
		for (const record of records.slice(at, at + 100)) buffers[random(CPUS)].push(record);
		lines.push(...buffers.flat(), 'round');
	}
	return lines;
}

const ORDERS = {
	'in order': { arrange: (records) => timed(records, (i) => i) },
	'CPU by CPU': {
		arrange: (records, random) =>
			perCpu(
				timed(records, (i) => i),
				random,
			),
	},
	'with a coarse clock': { arrange: (records) => timed(records, (i) => i >> 4) },
	'with no clock': { arrange: (records) => records, fields: ',-time' },
};

for (const [order, { arrange, fields = '' }] of Object.entries(ORDERS)) {
	for (const header of ['', 'zstd', 'pipe']) {
		scenario(`forks, execs and mappings at random, ${order}: ${header || 'plain'}`, (box) => {
			const random = seeded(2024);
			const { records, expected } = history(box, random);
			const start = [`header ${header}`, `event sample=callchain${fields}`];
			const data = box.synth([...start, ...arrange(records, random)].join('\n'));
			assert.deepEqual(
				box.counts(data, ['--by=none'], { pipe: header === 'pipe' }),
				expected,
			);
		});
	}
}

/** Records at random: mappings overlap, ids are reused, and threads come unannounced. */
function chaos(box, random, reusePids) {
	const functions = (name) => Array.from({ length: 64 }, (_, i) => `${name}${i}`);
	const images = NAMES.map((name) => box.image(`${name}.so`, functions(name)));
	const pages = (limit) => 0x1000 * random(limit);
	const pid = () => 1 + random(4);
	// A pid is not given out again while a thread of its process lives.
	const lives = [0, 0, 0, 0, 0];
	const otherTid = (leader) => leader + 10 * (1 + random(2)) + 100 * lives[leader];
	const thread = (leader = pid()) => `pid=${leader} tid=${random(3) ? otherTid(leader) : leader}`;
	const fork = (child = pid()) => {
		lives[child]++;
		return `fork pid=${child} ppid=${1 + ((child + random(3)) % 4)}`;
	};
	const address = () => SLOTS[0] + pages(8) + 0x100 * random(16) + 0x10;
	const sample = () => `sample ${thread()} chain=u,${Array.from({ length: 3 }, address)}`;
	const map = () => {
		const where = `start=${SLOTS[0] + pages(6)} size=${0x1000 + pages(3)}`;
		const file = word(images[random(images.length)].path);
		return `mmap2 ${thread()} path=${file} ${where} offset=${0x1000 + pages(2)}`;
	};
	const kinds = [
		...Array(20).fill(sample),
		...Array(6).fill(map),
		() => `comm ${thread()} name=name${random(100)}`,
		() => `comm pid=${pid()} name=exec${random(100)} exec`,
		...(reusePids ? [fork] : []),
		(leader = pid()) => `fork pid=${leader} tid=${otherTid(leader)} ptid=${leader}`,
	];
	return Array.from({ length: 1500 }, () => kinds[random(kinds.length)]());
}

/** Moves one record in twenty back in the file, by @delay places. */
function delayed(records, delay, random) {
	const placed = records.map((record, i) => [i + (random(20) ? 0 : delay), record]);
	return placed.sort(([a], [b]) => a - b).map(([, record]) => record);
}

/* With records out of their true order, nobody can tell which life of a pid a thread is of. */
for (const [order, { time = (i) => i, delay = 0, reusePids = true }] of Object.entries({
	'in time': {},
	'late by a round': { delay: 90 },
	'at equal times': { time: (i) => i >> 3, reusePids: false },
	'late by several rounds': { delay: 500, reusePids: false },
})) {
	scenario(`a file and a live pipe give what perf prints, for any records: ${order}`, (box) => {
		for (const seed of [1, 2, 3]) {
			const random = seeded(seed);
			const lines = perCpu(
				delayed(timed(chaos(box, random, reusePids), time), delay, random),
				random,
			);
			const write = (header) =>
				box.synth([header, 'event sample=callchain', ...lines].join('\n'));
			const input = box.script(write(''), ['-F', 'comm,pid,tid,time,event,ip,sym,dso']);
			const args = ['--by=tid', '--weight=samples', '--format=folded'];
			const perfs = parseFolded(box.output([COMMAND, '-', ...args], { input }));
			assert.deepEqual(box.counts(write(''), ['--by=tid']), perfs);
			assert.deepEqual(box.counts(write('header pipe'), ['--by=tid'], { pipe: true }), perfs);
		}
	});
}
