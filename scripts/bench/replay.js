// SPDX-License-Identifier: GPL-2.0-only
// replay.js RECORDING SAMPLES [distinct] > OUTPUT
// Makes a long recording of a short one, by repeating its samples at later times. With
// "distinct", the innermost callers of each are drawn afresh from those in the recording.
import { readFileSync, writeFileSync, writevSync } from 'node:fs';

const [EXIT, SAMPLE, ATTR, ROUND] = [4, 9, 64, 68];
const SAMPLE_IDENTIFIER = 1 << 16;
const [PIPE_HEADER_SIZE, ATTRS_AT, DATA_AT, FEATURES_AT] = [16, 24, 40, 72];
const REDRAWN = 6;

const [path, wanted, distinct] = process.argv.slice(2);
const file = readFileSync(path);
const u64 = (at) => Number(file.readBigUInt64LE(at));
const add = (bytes, at, delta) => bytes.writeBigUInt64LE(bytes.readBigUInt64LE(at) + BigInt(delta), at);
const type = (record) => record.readUInt32LE(0);

const piped = u64(8) === PIPE_HEADER_SIZE;
const start = piped ? PIPE_HEADER_SIZE : u64(DATA_AT);
const end = piped ? file.length : start + u64(DATA_AT + 8);
const records = [];
for (let at = start; at < end; at += records.at(-1).length)
	records.push(file.subarray(at, at + file.readUInt16LE(at + 6)));
const samples = records.filter((record) => type(record) === SAMPLE);

// A sample is: header, [identifier], ip, pid and tid, time, period, the chain's length, the chain.
const attr = piped ? records.find((record) => type(record) === ATTR).subarray(8) : file.subarray(u64(ATTRS_AT));
const timeAt = attr.readUInt32LE(24) & SAMPLE_IDENTIFIER ? 32 : 24;
const callersAt = timeAt + 24 + 16;
const times = samples.map((sample) => sample.readBigUInt64LE(timeAt)).sort((a, b) => Number(a - b));
const span = times.at(-1) - times[0] + 1000000n;

const inUserCode = (sample) => (sample.readUInt16LE(4) & 7) === 2;
const redrawable = distinct ? samples.filter((s) => inUserCode(s) && s.length > callersAt + 16 * REDRAWN) : [];
const callers = [...new Set(redrawable.map((sample) => sample.readBigUInt64LE(callersAt)))];
let seed = 1;

function redraw(sample) {
	for (let i = 0; i < REDRAWN; i++) {
		seed = (seed * 48271) % 2147483647;
		sample.writeBigUInt64LE(callers[seed % callers.length], callersAt + 8 * i);
	}
}

// The first pass has every record but the exits; the others only samples and rounds.
function* passes() {
	let left = Number(wanted);

	for (let pass = 0; left; pass++)
		yield records.filter((record) => {
			if (type(record) === SAMPLE)
				return left && left--;
			return pass ? type(record) === ROUND : type(record) !== EXIT;
		});
}

if (!piped) {
	let growth = start - end;
	for (const pass of passes())
		growth += pass.reduce((sum, record) => sum + record.length, 0);
	add(file, DATA_AT + 8, growth);

	const features = [...file.subarray(FEATURES_AT, FEATURES_AT + 32)];
	const nrFeatures = features.map((byte) => byte.toString(2)).join('').replaceAll('0', '').length;
	for (let i = 0; i < nrFeatures; i++)
		add(file, end + 16 * i, growth);
}

writeFileSync(1, file.subarray(0, start));
for (const pass of passes()) {
	redrawable.forEach(redraw);
	writevSync(1, pass);
	for (const sample of samples)
		add(sample, timeAt, span);
}
writeFileSync(1, file.subarray(end));
