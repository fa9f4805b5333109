// SPDX-License-Identifier: GPL-2.0-only
// The viewer's decoder, on the fixtures that the C reader is tested with.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';

import { decodeProfile } from '../../lib/viewer/data/decode.js';
import { base64OfSvg } from './embedded.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');
const lines = (name) =>
	fixture(name)
		.split('\n')
		.filter((line) => line && line[0] !== '#');
const sample = base64OfSvg(fixture('embedded-v1.svg'));

function varint(value) {
	return value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
}

function section(tag, hex) {
	return Buffer.from([...varint(tag), ...varint(hex.length / 2), ...Buffer.from(hex, 'hex')]);
}

function pack(bytes, { version = 1, size = bytes.length } = {}) {
	const header = Buffer.from('FLAM........');
	header.writeUInt32LE(version, 4);
	header.writeUInt32LE(size, 8);
	return Buffer.concat([header, deflateSync(bytes)]).toString('base64');
}

// The columns of embedded-v1.txt, with the halves of an address joined.
function expectedColumns() {
	const columns = new Map();
	for (const [name, ...words] of lines('embedded-v1.txt').map((line) => line.split(' '))) {
		const text = (word) => Buffer.from(word.slice(1), 'hex').toString();
		const values = words.map(name === 'strings' ? text : BigInt);
		columns.set(name, columns.get(name)?.map((low, i) => low + (values[i] << 32n)) ?? values);
	}
	return columns;
}

test('the sample of version 1 opens whole', async () => {
	const profile = await decodeProfile(sample);
	const columns = expectedColumns();
	const strings = columns.get('strings');
	assert.deepEqual(profile.strings, strings);
	columns.delete('strings');
	assert.equal(columns.size, 50);

	for (const [name, values] of columns) {
		const [table, field] = name.replace('build_id', 'buildId').split('.');
		let found = profile[table][field];
		let expected = values;
		if (table === 'notices') found = profile.notices.map((notice) => notice[field]);
		else if (profile[table] instanceof Map) found = [...profile[table][`${field}s`]()];
		else if (typeof found !== 'object') found = [Number(found)];
		else assert.equal(profile[table].length, values.length, name);

		if (field === 'time') {
			assert.equal(profile.timeline.start, values[0]);
			expected = values.map((time) => time - values[0]);
		}
		if (found instanceof Int32Array) expected = values.map((value) => BigInt.asIntN(32, value));
		if (typeof found[0] === 'string') expected = values.map((id) => strings[id]);
		else if (typeof found[0] === 'number') expected = expected.map(Number);
		assert.deepEqual([...found], expected, name);
	}
});

test('base64 may be wrapped anew', async () => {
	const wrapped = sample.replace(/.{37}/g, '$& \r\n\t');
	assert.deepEqual(await decodeProfile(wrapped), await decodeProfile(sample));
});

test('the shared cases are judged as listed', async () => {
	const base = Array.from({ length: 240 }, (_, i) => section(16 + i, '010000'));
	const cases = lines('embedded-cases.txt').map((line) => line.split(' | '));
	for (const [index, [name, expected, spelled]] of cases.entries()) {
		const added = spelled.split(' ').map((word) => section(parseInt(word), word.split(':')[1]));
		const outcome = await decodeProfile(pack(Buffer.concat([...base, ...added]))).then(
			() => 'ok',
			(error) => error.message,
		);
		assert.ok(outcome.includes(expected), `${name}: ${outcome}`);
		if (!index) base.push(...added);
	}
});

test('a newer version, damage and bombs are named', async () => {
	const packed = Buffer.from(sample, 'base64');
	const bomb = Buffer.alloc(80 << 20);
	for (const [base64, message] of [
		[pack(Buffer.alloc(0), { version: 2 }), /format version 2/],
		['', /damaged \(header\)/],
		[`${sample}!`, /damaged \(base64\)/],
		[packed.subarray(0, -100).toString('base64'), /damaged \(compressed data\)/],
		[Buffer.from(packed).fill(0, 500, 504).toString('base64'), /damaged \(compressed data\)/],
		[pack(Buffer.from([2, 9, 0])), /damaged \(sections\)/],
		[pack(bomb), /the limit/],
		[pack(bomb, { size: 1000 }), /damaged \(compressed data\)/],
	]) {
		await assert.rejects(decodeProfile(base64), message);
	}
});
