// SPDX-License-Identifier: GPL-2.0-only
// The Firefox Profiler is a web service. These are the required fields of its
// src/types/profile.js, for version 56 of the processed format.
import assert from 'node:assert/strict';
import { convert, recording, STACKS, tally } from './exports.js';
import { scenario } from './harness.js';

const [number, string, boolean] = ['number', 'string', 'boolean'].map((type) => (value) => typeof value === type);
const oneOf = (...values) => (value) => values.includes(value);
const maybe = (type, none = null) => (value) => value === none || type(value);
const into = (table) => (value) => Number.isInteger(value) && value >= 0 && value < table.length;

function checkObject(object, fields) {
	for (const [name, type] of Object.entries(fields))
		assert.ok(type(object[name]), `${name}: ${object[name]}`);
}

function checkTable(table, columns) {
	for (const [name, type] of Object.entries(columns))
		assert.ok(table[name].length === table.length && table[name].every((value) => type(value)), name);
}

function checkThread(thread, { meta, libs, shared }) {
	const text = into(shared.stringArray);

	checkObject(thread, {
		processType: string, processStartupTime: number, processShutdownTime: maybe(number),
		registerTime: number, unregisterTime: maybe(number), pausedRanges: Array.isArray,
		name: string, isMainThread: boolean, pid: string, tid: number,
	});
	checkObject(thread.samples, { weightType: oneOf('samples', 'tracing-ms', 'bytes') });
	checkTable(thread.samples, { stack: maybe(into(thread.stackTable)), time: number, weight: number });
	checkTable(thread.stackTable, { frame: into(thread.frameTable), prefix: maybe(number) });
	assert.ok(thread.stackTable.prefix.every((prefix, i) => prefix === null || prefix < i));
	checkTable(thread.frameTable, {
		address: number, inlineDepth: number, category: into(meta.categories), subcategory: oneOf(0),
		func: into(thread.funcTable), nativeSymbol: maybe(into(thread.nativeSymbols)),
		innerWindowID: maybe(number), line: maybe(number), column: maybe(number),
	});
	checkTable(thread.funcTable, {
		name: text, isJS: boolean, relevantForJS: boolean, resource: maybe(into(thread.resourceTable), -1),
		fileName: maybe(text), lineNumber: maybe(number), columnNumber: maybe(number),
	});
	checkTable(thread.resourceTable, { lib: into(libs), name: text, host: maybe(text), type: oneOf(1) });
	checkTable(thread.nativeSymbols, { libIndex: into(libs), address: number, name: text, functionSize: number });
	checkTable(thread.markers, {
		data: Boolean, name: text, startTime: number, endTime: number, phase: number, category: number,
	});
}

/** The checked profile. Each thread gains .paths: each sample's frames, outermost first. */
function load(box, data, args) {
	const profile = JSON.parse(convert(box, data, 'firefox', args).stdout);
	const { meta, shared: { stringArray } } = profile;

	checkObject(meta, {
		interval: number, startTime: number, processType: number, product: string, stackwalk: oneOf(0, 1),
		version: number, preprocessedProfileVersion: oneOf(56), markerSchema: Array.isArray,
	});
	assert.ok(meta.categories.some(({ color }) => color === 'grey'));
	for (const category of meta.categories) {
		checkObject(category, {
			name: string, subcategories: ([first]) => first === 'Other',
			color: oneOf('purple', 'green', 'orange', 'yellow', 'blue', 'grey'),
		});
	}
	for (const lib of profile.libs) {
		checkObject(lib, {
			arch: string, name: string, path: string, debugName: string, debugPath: string,
			breakpadId: string, codeId: maybe(string),
		});
	}
	assert.equal(new Set(profile.threads.map(({ tid }) => tid)).size, profile.threads.length);
	for (const thread of profile.threads) {
		const { stackTable, frameTable, funcTable } = thread;
		const frame = (at) => ({
			name: stringArray[funcTable.name[frameTable.func[at]]],
			file: stringArray[funcTable.fileName[frameTable.func[at]]],
			category: meta.categories[frameTable.category[at]].name,
			line: frameTable.line[at],
			depth: frameTable.inlineDepth[at],
		});
		const path = (at) => at === null ? [] : [...path(stackTable.prefix[at]), frame(stackTable.frame[at])];

		checkThread(thread, profile);
		thread.paths = thread.samples.stack.map(path);
	}
	return profile;
}

scenario('firefox: a track per thread, with times, weights and categories', (box) => {
	const { meta, threads } = load(box, recording(box));

	for (const { name, paths, samples } of threads) {
		const stacks = {};

		paths.forEach((path, i) => tally(stacks, path.map((frame) => frame.name).join(';'), samples.weight[i]));
		assert.deepEqual(stacks, STACKS[name]);
		assert.equal(samples.weightType, 'tracing-ms');
	}
	assert.deepEqual(threads.map(({ pid, tid, isMainThread }) => [pid, tid, isMainThread]),
		[['100', 100, true], ['100', 101, false]]);
	assert.deepEqual(threads[1].samples.time, [7, 8, 20]);
	assert.deepEqual(threads[0].paths.at(-1).map(({ category }) => category), ['User', 'User', 'Kernel']);
	assert.equal(meta.interval, 1);
	assert.equal(new Date(meta.startTime).getUTCFullYear(), 2023);
});

scenario('firefox: JIT code, a renamed thread, and a label as the root', (box) => {
	const jit = box.image('jitted-100-1.so', ['compiled'], { start: 0x900000 });
	const data = recording(box, { more: `comm name=new\n${jit.mmap}\nsample cpu=3 chain=${jit.chain('compiled')}` });
	const { name, paths } = load(box, data, ['--by=comm,cpu']).threads[2];

	assert.equal(name, 'new');
	assert.deepEqual(paths[0].map((frame) => [frame.name, frame.category]), [['cpu3', 'Label'], ['compiled', 'JIT']]);
});

scenario('firefox: inlined frames and lines', (box) => {
	const source = box.write('hot.c', `static volatile long sink;
		static inline void inner(void) { for (long i = 0; i < 5e7; i++) sink += i; }
		int main(void) { inner(); }`);
	const paths = load(box, box.record([box.compile(source)])).threads.flatMap((thread) => thread.paths);

	assert.deepEqual(paths.find((path) => path.at(-1)?.name === 'inner').slice(-2), [
		{ name: 'main', file: source, category: 'User', line: 3, depth: 0 },
		{ name: 'inner', file: source, category: 'User', line: 2, depth: 1 },
	]);
});
