// SPDX-License-Identifier: GPL-2.0-only
// What the time views compute, without a browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { IMAGE_OFF_CPU } from '../../lib/viewer/data/decode.js';
import * as time from '../../lib/viewer/data/timeline.js';

const MS = 1e6;
const [RUNS, SLEEPS] = [0, 1];

/** Two totals of one thread, on and off the CPU. Entries are [ms, total, ms of weight, count]. */
function profileOf(entries, more = {}) {
	const column = (at, scale = 1) =>
		Float64Array.from(entries, (entry) => (entry[at] ?? 1) * scale);
	return {
		strings: ['', 'nanoseconds', 'period'],
		images: { kind: [0, IMAGE_OFF_CPU] },
		locations: { image: [0, 0, 1] },
		stacks: { location: [0, 1, 2] },
		threads: { length: 2 },
		labels: { key: [0] },
		events: { name: [0], unit: [1], measure: [2] },
		totals: { length: 2, stack: [1, 2], thread: [1, 1], event: [0, 0] },
		timeline: {
			length: entries.length,
			time: column(0, MS),
			total: column(1),
			weight: column(2, MS),
			count: column(3),
			shift: 0,
			...more,
		},
	};
}

const napper = profileOf([
	[0, RUNS],
	[1, RUNS],
	[2, RUNS],
	[3, SLEEPS, 10],
	[13, RUNS],
	[14, RUNS],
]);
const inMs = ({ weight }) => [...weight].map((value) => value / MS);

test('a range takes whole samples, up to but without its end, and parts of spans', () => {
	const weights = (range, versus = '') => time.timeWeights(napper, { range, versus });
	assert.deepEqual(inMs(weights('0-0.002')), [2, 0]);
	assert.deepEqual(inMs(weights('0.005-0.0135')), [1, 8]);
	assert.deepEqual([...weights('0.005-0.0135').count], [1, 1]);
	assert.deepEqual(inMs(weights('0.005-0.0135', 'rest').before), [4, 2]);
	assert.deepEqual(inMs(weights('0-1', '0.004-0.005').before), [0, 1]);
	assert.deepEqual([...weights('0-1', 'rest').before.count], [0, 0]);
	assert.equal(weights('0-1', 'nonsense').before, null);
	for (const range of ['', '2-1', '1-1', '1', 'a-b', '1-Infinity'])
		assert.equal(weights(range), null);
});

test('bins hold each entry over the time that it stands for, and lose nothing', () => {
	const axis = time.timeAxis(napper);
	const { weight, total } = napper.timeline;
	const binned = (from, to, bins) =>
		time
			.timeBins(axis, weight, [from * MS, to * MS], bins, 2, (entry) => total[entry])
			.map((row) => [...row].map((value) => +(value / MS).toFixed(6)));
	assert.equal(axis.end, 15 * MS);
	assert.deepEqual(binned(0, 16, 8), [
		[2, 1, 0, 0, 0, 0, 1, 1],
		[0, 1, 2, 2, 2, 2, 1, 0],
	]);
	assert.deepEqual(binned(5, 6, 4), [
		[0, 0, 0, 0],
		[0.25, 0.25, 0.25, 0.25],
	]);
});

test('a sample of any other event is as long as the usual gap, and not as a pause', () => {
	const cycles = { ...napper, strings: ['', 'cycles', 'period'] };
	cycles.timeline = profileOf([0, 2, 4, 50, 52].map((ms) => [ms, RUNS, 777])).timeline;
	assert.deepEqual([...time.timeAxis(cycles).length], Array(5).fill(2 * MS));
});

test('lines of text are laid end to end, as wide as they weigh', () => {
	const axis = time.timeAxis(
		profileOf(
			[
				[0, RUNS, 5],
				[1, RUNS, 2],
				[2, RUNS, 4],
			],
			{ untimed: true },
		),
	);
	assert.deepEqual([...axis.start, axis.end], [0, 5 * MS, 7 * MS, 11 * MS]);
});

test('the samples of a coarse entry share one stack', () => {
	assert.equal(time.samplesPerStack(napper, 0), 1);
	assert.equal(
		time.samplesPerStack(
			profileOf([
				[0, RUNS, 4, 4],
				[4, RUNS, 4, 4],
			]),
			0,
		),
		4,
	);
});

test('an interval is written with the digits that it needs, and stays within the recording', () => {
	assert.equal(time.intervalText([0, 100e9]), '0-100');
	assert.equal(time.intervalText([1234567890, 2500000000], MS), '1.235-2.5');
	assert.deepEqual(time.parseInterval(time.intervalText([60e9 + 1, 60e9 + 900])), [
		60e9 + 1,
		60e9 + 900,
	]);
	assert.deepEqual(time.moveInterval([2 * MS, 4 * MS], 10 * MS, 99 * MS), [8 * MS, 10 * MS]);
	assert.deepEqual(time.moveInterval([2 * MS, 4 * MS], 10 * MS, 0, 0.5, 4 * MS), [
		3 * MS,
		4 * MS,
	]);
	assert.deepEqual(time.moveInterval([2 * MS, 4 * MS], 10 * MS, 0, 100), [0, 10 * MS]);
});
