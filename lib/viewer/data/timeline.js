// SPDX-License-Identifier: GPL-2.0-only
// What the timeline says about a stretch of time. Times are nanoseconds after its first entry.
import { IMAGE_OFF_CPU } from './decode.js';
import { remember } from './remember.js';

/** @typedef {[number, number]} Interval From its start up to, but without, its end. */

/**
 * @typedef {object} TimeAxis
 * @property {Float64Array} start By entry. For lines of text, the weight of those before.
 * @property {Float64Array} length By entry: how long it stands for, when it is drawn.
 * @property {Uint8Array} off By total: it is time off the CPU.
 * @property {number} end
 */

/** The two sides of a comparison share no time. @param {import('./decode.js').Profile} profile */
export function hasTimeViews({ timeline, labels, strings }) {
	return remember(
		'has time',
		[timeline],
		() => timeline.length > 0 && !labels.key.some((key) => strings[key] === 'side'),
	);
}

/** Lines of text have only an order. @param {import('./decode.js').Profile} profile */
export function hasClock(profile) {
	return hasTimeViews(profile) && !profile.timeline.untimed;
}

/** @param {import('./decode.js').Profile} profile @returns {string[][]} Values of state.time, and their labels. */
export function timeModes(profile) {
	const chart = ['chart', 'Flame chart'];
	if (!hasClock(profile)) return hasTimeViews(profile) ? [['', 'Merged'], chart] : [];
	const hasCpus = remember('has cpus', [profile], () =>
		profile.timeline.cpu.some((cpu) => cpu >= 0),
	);
	return [
		['', 'Activity'],
		['threads', 'By thread'],
		...(hasCpus ? [['cpus', 'By CPU']] : []),
		['heat', 'Heat map'],
		chart,
	];
}

/** Whether a weight is time on or off the CPU. @param {import('./decode.js').Profile} profile @param {number} event */
export function isClockEvent({ events, strings }, event) {
	return (
		strings[events.unit[event]] === 'nanoseconds' && strings[events.measure[event]] === 'period'
	);
}

/**
 * By event, the usual time from one sample of a running thread to its next.
 *
 * @param {import('./decode.js').Profile} profile @param {Uint8Array} off
 */
function sampleGaps({ timeline, totals, threads, events }, off) {
	const { time, total, count } = timeline;
	/** @type {number[][]} */
	const gaps = Array.from(events.name, () => []);
	/** @type {Map<number, number>} */
	const latest = new Map();
	for (let entry = 0; entry < Math.min(time.length, 20000); entry++) {
		const event = totals.event[total[entry]];
		const track = event * threads.length + totals.thread[total[entry]];
		const before = latest.get(track) ?? entry;
		if (!off[total[before]] && time[entry] > time[before])
			gaps[event].push((time[entry] - time[before]) / (count[before] || 1));
		latest.set(track, entry);
	}
	return gaps.map((all) => Float64Array.from(all).sort()[all.length >> 2] ?? 1e6);
}

/** @param {import('./decode.js').Profile} profile */
export function timeAxis(profile) {
	return remember('time axis', [profile], () => computeTimeAxis(profile));
}

/** @param {import('./decode.js').Profile} profile @returns {TimeAxis} */
function computeTimeAxis(profile) {
	const { timeline, totals, stacks, locations, images } = profile;
	const { total, count, weight, untimed, shift } = timeline;
	const off = new Uint8Array(totals.length);
	for (let row = 0; row < off.length; row++)
		off[row] = +(
			images.kind[locations.image[stacks.location[totals.stack[row]]]] === IMAGE_OFF_CPU
		);
	const gaps = sampleGaps(profile, off);
	const isClock = gaps.map((_, event) => isClockEvent(profile, event));
	const start = timeline.time.slice();
	const length = weight.slice();
	const slice = shift ? 2 ** shift : Infinity;
	let end = 0;
	for (let entry = 0; entry < start.length; entry++) {
		const event = totals.event[total[entry]];
		if (untimed) start[entry] = end;
		else if (!isClock[event]) length[entry] = count[entry] * gaps[event];
		if (!untimed && !off[total[entry]]) length[entry] = Math.min(slice, length[entry]);
		end = Math.max(end, start[entry] + (length[entry] || +!untimed));
	}
	return { start, length, off, end: Math.ceil(end) || 1 };
}

/** @param {string} text In seconds: "1.25-2.5". @returns {Interval | null} */
export function parseInterval(text) {
	const [from, to] = text.split('-').map((seconds) => Math.round(+seconds * 1e9));
	return from < to && to < Infinity ? [from, to] : null;
}

/** @param {number} time @param {number} resolution How fine its digits must be. */
export function secondsText(time, resolution) {
	const digits = Math.max(0, Math.min(9, Math.ceil(9 - Math.log10(resolution))));
	return (time / 1e9)
		.toFixed(digits)
		.replace(/(\.\d*?)0*$/, '$1')
		.replace(/\.$/, '');
}

/** @param {Interval} interval @param {number} resolution */
export function intervalText([from, to], resolution = (to - from) / 1000) {
	return `${secondsText(from, resolution)}-${secondsText(to, resolution)}`;
}

/**
 * Scales `interval` by `factor` around `fixed`, moves it by `distance`, and keeps it within `end`.
 *
 * @param {Interval} interval @param {number} end @param {number} distance
 * @returns {Interval}
 */
export function moveInterval([from, to], end, distance, factor = 1, fixed = (from + to) / 2) {
	const length = Math.min(end, Math.max((to - from) * factor, Math.min(end / 100, 1000)));
	const start = fixed - ((fixed - from) * length) / (to - from) + distance;
	const kept = Math.max(0, Math.min(start, end - length));
	return [kept, kept + length];
}

/**
 * Sums the entries by total. A sample is a point in time; a span off the CPU is cut at the edges.
 *
 * @param {import('./decode.js').Profile} profile @param {Interval} interval
 * @param {boolean} outside Sum all but `interval`.
 */
function weightsIn(profile, [from, to], outside) {
	const { timeline, totals } = profile;
	const { start, length, off } = timeAxis(profile);
	const count = new Float64Array(totals.length);
	const weight = new Float64Array(totals.length);
	for (let entry = 0; entry < start.length; entry++) {
		const total = timeline.total[entry];
		const time = start[entry];
		const whole = timeline.weight[entry];
		const isSpan = off[total] && whole;
		const inside = isSpan
			? Math.max(0, Math.min(to - time, length[entry]) - Math.max(from - time, 0))
			: +(time >= from && time < to);
		const taken = outside ? (isSpan || 1) - inside : inside;
		if (!taken) continue;
		count[total] += timeline.count[entry];
		weight[total] += isSpan ? taken : whole;
	}
	return { count, weight };
}

/**
 * The counts and weights, by total, of state.range and of what it is compared with.
 *
 * @param {import('./decode.js').Profile} profile @param {{range: string, versus: string}} chosen
 */
export function timeWeights(profile, { range, versus }) {
	const interval = parseInterval(range);
	if (!interval || !hasTimeViews(profile)) return null;
	const baseline = versus === 'rest' ? interval : parseInterval(versus);
	return {
		...weightsIn(profile, interval, false),
		before: baseline && weightsIn(profile, baseline, versus === 'rest'),
	};
}

/**
 * The samples of a coarse entry share one stack, so ranges vary by this factor more than their
 * counts suggest.
 *
 * @param {import('./decode.js').Profile} profile @param {number} event
 */
export function samplesPerStack({ timeline, totals }, event) {
	let samples = 0;
	let squares = 0;
	timeline.count.forEach((count, entry) => {
		if (totals.event[timeline.total[entry]] !== event) return;
		samples += count;
		squares += count * count;
	});
	return samples ? squares / samples : 1;
}

/**
 * Spreads each entry's value over the time that it stands for, in `bins` equal parts of `interval`.
 *
 * @param {TimeAxis} axis @param {Float64Array | Uint32Array} values By entry.
 * @param {Interval} interval @param {number} bins @param {number} rows
 * @param {(entry: number) => number} rowOf Negative leaves the entry out.
 */
export function timeBins({ start, length }, values, [from, to], bins, rows, rowOf) {
	const result = Array.from({ length: rows }, () => new Float64Array(bins + 1));
	// Whole bins are added as steps, so a long span costs no more than a short one.
	const steps = result.map((row) => row.slice());
	const scale = bins / (to - from);
	for (let entry = 0; entry < start.length && start[entry] < to; entry++) {
		const begin = (start[entry] - from) * scale;
		const width = length[entry] * scale || 1e-6;
		const row = begin + width > 0 ? rowOf(entry) : -1;
		if (row < 0) continue;
		const density = values[entry] / width;
		const left = Math.max(begin, 0);
		const right = Math.min(begin + width, bins);
		const first = left | 0;
		const last = right | 0;
		result[row][first] += density * (Math.min(right, first + 1) - left);
		if (last === first) continue;
		result[row][last] += density * (right - last);
		if (last === first + 1) continue;
		steps[row][first + 1] += density;
		steps[row][last] -= density;
	}
	return result.map((sums, row) => {
		for (let bin = 0, level = 0; bin < bins; bin++) {
			const next = level + steps[row][bin];
			sums[bin] += level = next > level * 1e-9 ? next : 0;
		}
		return sums.subarray(0, bins);
	});
}

/**
 * The threads or CPUs that have entries, and the weight that each has on the CPU.
 *
 * @param {import('./decode.js').Profile} profile @param {boolean} byCpu
 * @param {Uint8Array} kept By total.
 * @returns {[number, number][]} CPUs in their order, threads from the busiest on.
 */
export function timeTracks(profile, byCpu, kept) {
	const { timeline, totals } = profile;
	const { off } = timeAxis(profile);
	/** @type {Map<number, [number, number]>} */
	const tracks = new Map();
	timeline.total.forEach((total, entry) => {
		const id = byCpu ? timeline.cpu[entry] : totals.thread[total];
		if (byCpu ? id < 0 || off[total] || !kept[total] : !kept[total] && !off[total]) return;
		let track = tracks.get(id);
		if (!track) tracks.set(id, (track = [id, 0]));
		if (!off[total]) track[1] += timeline.weight[entry];
	});
	return [...tracks.values()].sort((a, b) => (byCpu ? 0 : b[1] - a[1]) || a[0] - b[0]);
}
