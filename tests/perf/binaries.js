// SPDX-License-Identifier: GPL-2.0-only
// Synthetic samples at chosen addresses of real binaries, which never have to run.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { hex, need, ROOT, word } from './harness.js';

const BASE = 0x10000000n;

export const source = (name) => path.join(ROOT, 'tests/perf/sources', name);

/** The frames at the label "mark" of inlines.c. */
export const INLINED = 'outer;middle;leaf';
export const WITH_LINES = 'outer:inlines.c:19;middle:inlines.c:13;leaf:inlines.c:8';

export const idPath = (id) => `.build-id/${id.slice(0, 2)}/${id.slice(2)}`;

export function copy(box, from, to) {
	return box.write(to, fs.readFileSync(box.path(from)));
}

/** What binutils says of @file now, so that the file may then be stripped or moved. */
export function inspect(box, file) {
	const headers = box.output(['readelf', '-lnW', file]);
	const segments = Array.from(headers.matchAll(/LOAD +(\w+) (\w+) \w+ (\w+)/g), (match) =>
		match.slice(1).map(BigInt),
	);
	const listing = box.output(['nm', '--defined-only', '-S', file]);
	const symbols = Array.from(
		listing.matchAll(/^(\w+) (?:(\w{8,}) )?[tTwW] (.*)$/gm),
		([, start, size = 0, name]) => ({ name, start: BigInt(`0x${start}`), size: parseInt(size, 16) }),
	);
	const all = (prefix) => symbols.filter(({ name }) => name.startsWith(prefix));
	return {
		path: file,
		id: /Build ID: (\w+)/.exec(headers)?.[1],
		symbols,
		marks: (prefix = 'mark') => all(prefix).map(({ start }) => start),
		offset(address) {
			const [offset, start] = segments.find(([, at, size]) => address >= at && address < at + size);
			return address - start + offset;
		},
	};
}

/** A recording with one sample at each address, in a thread named after its index. */
export function sampleAt(box, binary, addresses, { header = '', pid = 4000000 } = {}) {
	const file = word(binary.path);
	const samples = addresses.map(
		(address, i) => `comm name=${i}\nsample chain=u,${hex(BASE + binary.offset(address))}`,
	);
	return box.synth(`
    header ${header}
    ${binary.id ? `build-id path=${file} id=${binary.id}` : ''}
    event sample=callchain
    mmap2 pid=${pid} path=${file} start=${hex(BASE)} size=${hex(BASE)}
    ${samples.join('\n')}`);
}

/** "outer;inner" for each sample of a recording whose threads are named by index. */
export function stacksOf(box, data, args, options) {
	const stacks = [];
	for (const line of Object.keys(box.counts(data, args, options))) {
		const [, index, stack] = /^(\d+);(?:\[truncated\];)?(.*)$/.exec(line);
		stacks[index] = stack;
	}
	return stacks;
}

export function atMark(box, binary, args, options = {}) {
	return stacksOf(box, sampleAt(box, binary, binary.marks(), options), args, options)[0];
}

/** Addresses spread over the functions of @binary, @limit at most. */
export function spread(binary, limit) {
	const total = binary.symbols.reduce((sum, { size }) => sum + size, 0);
	const step = Math.ceil(total / limit);
	const addresses = [];
	let at = 0;
	for (const { start, size } of binary.symbols) {
		for (; at < size; at += step) addresses.push(start + BigInt(at));
		at -= size;
	}
	return addresses;
}

/** Checks the depth, files and lines of @stacks, drawn with --srcline, against llvm-symbolizer. */
export function assertAsLlvm(box, file, addresses, stacks) {
	need('llvm-symbolizer');
	const input = addresses.map((address) => `${hex(address)}\n`).join('');
	const output = box.output(['llvm-symbolizer', '--output-style=JSON', '-e', file], { input });
	const theirs = output.trimEnd().split('\n').map(JSON.parse);
	const place = (name, line) => (Number(line) ? `${path.basename(name)}:${line}` : '');
	assert.equal(theirs.length, addresses.length);
	theirs.forEach(({ Address, Symbol: frames }, i) => {
		const ours = stacks[i].split(';').map((frame) => /:([^:]+):(\d+)$/.exec(frame) ?? []);
		assert.deepEqual(
			ours.map(([, name, line]) => place(name, line)),
			frames.map(({ FileName, Line }) => place(FileName, Line)).reverse(),
			`${Address}: ${stacks[i]}`,
		);
	});
	assert.ok(theirs.some(({ Symbol: frames }) => frames.length > 2));
}
