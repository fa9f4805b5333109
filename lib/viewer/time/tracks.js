// SPDX-License-Identifier: GPL-2.0-only
// The activity strip, and the tracks of threads or CPUs that it opens into.
import { formatWeight } from '../data/figures.js';
import { countText, formatShare } from '../data/format.js';
import { peakOf } from '../data/lists.js';
import { markedTotals, model } from '../data/model.js';
import { remember } from '../data/remember.js';
import { parseRows, setState, state } from '../data/state.js';
import { lifetimeOf, lifetimeText, threadLabel } from '../data/threads.js';
import { isClockEvent, secondsText, timeAxis, timeBins, timeTracks } from '../data/timeline.js';
import { hasWakes, lastSleepIn } from '../data/wakes.js';
import { fitLabel } from '../graph/labels.js';
import { RULER_HEIGHT, linearArea } from './canvas.js';
import { drawChosenSleep, sleepText } from './wakers.js';

export const STRIP_BOTTOM = RULER_HEIGHT + 34;
export const TRACK_HEIGHT = 20;
const TRACK_GUTTER = 190;

/** @typedef {{on: Float64Array, off: Float64Array, marked: Float64Array}} Activity By bin. */

/**
 * @param {import('../data/timeline.js').Interval} shown @param {number} bins
 * @param {boolean} [byCpu] @param {number[]} [ids] Of tracks. Without, one for all that is shown.
 * @returns {Activity[]} A thread's `off` is the time of its spans, whichever event has them.
 */
export function activityOf(shown, bins, byCpu, ids) {
	const { profile } = model;
	const { timeline, totals } = profile;
	const counted = ids && !byCpu ? model.kept : model.shown;
	const marked = markedTotals();
	const axis = timeAxis(profile);
	const rows = new Map(ids?.map((id, row) => [id, row]));
	const values = model.bySamples ? timeline.count : timeline.weight;
	const inputs = [counted, values, `${[shown, bins, byCpu, ids]}`];

	/** @param {typeof values} amounts @param {(total: number) => unknown} test */
	const layer = (amounts, test) =>
		timeBins(axis, amounts, shown, bins, ids?.length ?? 1, (entry) => {
			const total = timeline.total[entry];
			if (!test(total)) return -1;
			return ids ? (rows.get(byCpu ? timeline.cpu[entry] : totals.thread[total]) ?? -1) : 0;
		});
	// A zoom or a search changes only the marks.
	const [on, off] = remember(`activity ${!ids}`, inputs, () => [
		layer(values, (total) => counted[total] && !axis.off[total]),
		layer(
			ids ? timeline.weight : values,
			(total) => axis.off[total] && (ids ? !byCpu : counted[total]),
		),
	]);
	return remember(`marks ${!ids}`, [on, marked], () => {
		/** @param {number} total */
		const isHit = (total) => marked?.[total] && counted[total] && !(byCpu && axis.off[total]);
		const hits = marked && layer(values, isHit);
		const none = new Float64Array(bins);
		return on.map((_, row) => ({ on: on[row], off: off[row], marked: hits?.[row] ?? none }));
	});
}

/**
 * The lines of a tooltip.
 *
 * @param {Activity} activity @param {number} bin @param {number} step The time in a bin.
 */
export function describeActivity({ on, off, marked }, bin, step) {
	const isTime = isClockEvent(model.profile, model.event) && !model.bySamples;
	/** @param {number} weight @param {string} whole */
	const rate = (weight, whole) =>
		isTime
			? `${formatShare(weight, step, 0)} of ${whole}`
			: `${formatWeight((weight * 1e9) / step)} a second`;
	return [
		on[bin] || !off[bin] ? rate(on[bin], 'a CPU') : '',
		off[bin] ? `Off CPU${isTime ? `: ${rate(off[bin], 'the time')}` : ''}` : '',
		marked[bin] ? `Highlighted: ${rate(marked[bin], 'the time')}` : '',
	];
}

/** @param {boolean} byCpu */
export function listedTracks(byCpu) {
	const kept = byCpu ? model.shown : model.kept;
	return remember(`tracks ${byCpu}`, [kept], () =>
		timeTracks(model.profile, byCpu, kept).map(([id]) => id),
	);
}

/**
 * Fills a box from below, bin by bin. What is not zero stays visible.
 *
 * @param {import('./canvas.js').TimeCanvas} canvas @param {string} colour @param {number[]} box
 * @param {Float64Array} values @param {number} peak
 */
function drawBars({ pen, ink }, colour, [left, top, width, height], values, peak) {
	const step = width / values.length;
	pen.fillStyle = ink[colour];
	pen.beginPath();
	pen.moveTo(left, top + height);
	values.forEach((value, bin) => {
		const y =
			top + height - (value > 0 ? Math.min(height, Math.max(2, (height * value) / peak)) : 0);
		pen.lineTo(left + bin * step, y);
		pen.lineTo(left + (bin + 1) * step, y);
	});
	pen.lineTo(left + width, top + height);
	pen.fill();
}

/**
 * Draws the strip, and under it those of the tracks `ids` that `scroll` brings into view.
 *
 * @param {import('./canvas.js').TimeCanvas} canvas @param {import('../data/timeline.js').Interval} shown
 * @param {number[]} ids @param {boolean} byCpu @param {number} scroll
 * @returns {import('./canvas.js').TimeArea[]}
 */
export function drawTracks(canvas, shown, ids, byCpu, scroll) {
	const left = ids.length ? Math.min(TRACK_GUTTER, canvas.width >> 2) : 12;
	const width = Math.max(2, canvas.width - left - 12);
	const bins = width >> 1;
	const step = (shown[1] - shown[0]) / bins;
	const first = Math.floor(scroll / TRACK_HEIGHT);
	const seen = ids.slice(
		first,
		first + Math.ceil((canvas.height - STRIP_BOTTOM) / TRACK_HEIGHT) + 1,
	);
	const [all] = activityOf(shown, bins);
	const tracks = seen.length ? activityOf(shown, bins, byCpu, seen) : [];
	const busiest = Math.max(...tracks.map(({ on }) => peakOf(on)));
	const chosen = parseRows(state.threads, model.profile.threads.length);
	const label = (/** @type {number} */ id) =>
		byCpu ? `CPU ${id}` : threadLabel(model.profile, id);
	const rowAt = (/** @type {number} */ y) =>
		y < STRIP_BOTTOM ? -1 : Math.floor((y - STRIP_BOTTOM + scroll) / TRACK_HEIGHT) - first;

	tracks.forEach(({ on, off, marked }, row) => {
		const top = STRIP_BOTTOM + (first + row) * TRACK_HEIGHT - scroll + 3;
		const box = [left, top, width, TRACK_HEIGHT - 3];
		const isChosen = byCpu || chosen[seen[row]];
		const lifetime = byCpu ? shown : lifetimeOf(model.profile, [seen[row]]);
		for (const lived of linearArea(box, shown, () => []).boxesOf(lifetime ?? shown)) {
			canvas.fill('panel', lived);
			canvas.fill('idle', [lived[0], top + TRACK_HEIGHT - 4, lived[2], 1]);
		}
		drawBars(canvas, 'idle', [left, top + 9, width, 8], off, step);
		drawBars(canvas, 'busy', box, on, busiest);
		drawBars(canvas, 'match', box, marked, busiest || peakOf(marked));
		const name = fitLabel(label(seen[row]), left - 12);
		const lived = byCpu ? '' : lifetimeText(model.profile, [seen[row]]);
		canvas.write(name, 12, top + 9, 'text');
		if (canvas.pen.measureText(name + lived).width < left - 24)
			canvas.write(lived, left - 6, top + 9, 'muted', 'right');
		if (!isChosen) canvas.fill('bg', [0, top, canvas.width, TRACK_HEIGHT], 0.65);
	});

	const strip = [left, RULER_HEIGHT, width, STRIP_BOTTOM - RULER_HEIGHT];
	const stacked = all.on.map((on, bin) => on + all.off[bin]);
	const peak = peakOf(stacked) * 1.06;
	canvas.fill('bg', [0, 0, canvas.width, STRIP_BOTTOM]);
	canvas.fill('panel', strip);
	drawBars(canvas, 'idle', strip, stacked, peak);
	drawBars(canvas, 'busy', strip, all.on, peak);
	drawBars(canvas, 'match', strip, all.marked, peak);
	canvas.ruler(strip, shown);
	if (ids.length) canvas.write(countText(ids.length, byCpu ? 'CPU' : 'thread'), 12, 34);

	const bottom = ids.length ? canvas.height - 4 : STRIP_BOTTOM;
	const showsWakes = !byCpu && ids.length > 0 && hasWakes(model.profile);
	/** @param {number} x @param {number} y @returns {import('../data/wakes.js').Sleep | null} */
	const sleepAt = (x, y) => {
		const [time] = plot.at(x, y);
		const near = /** @type {[number, number]} */ ([time - step, time + step]);
		return showsWakes ? lastSleepIn(model.profile, [seen[rowAt(y)]], near) : null;
	};
	const plot = linearArea([left, RULER_HEIGHT, width, bottom - RULER_HEIGHT], shown, (x, y) => {
		const bin = Math.min(bins - 1, Math.floor(((x - left) * bins) / width));
		const row = rowAt(y);
		const time = `${secondsText(shown[0] + bin * step, step)} s`;
		const title = tracks[row] ? `${label(seen[row])} at ${time}` : time;
		const sleep = sleepAt(x, y);
		const lines = describeActivity(tracks[row] ?? all, bin, step);
		return [title, ...lines, sleep ? sleepText(sleep) : ''];
	});
	if (byCpu || !ids.length) return [plot];
	if (showsWakes) {
		plot.click = (x, y) => {
			const sleep = sleepAt(x, y);
			setState(sleep ? { sleep: `${sleep.entry}` } : { sleep: '', range: '' });
		};
		const area = linearArea([left, STRIP_BOTTOM, width, canvas.height], shown, () => []);
		plot.overlay = () =>
			drawChosenSleep(canvas, area, (thread) =>
				ids.includes(thread)
					? STRIP_BOTTOM + ids.indexOf(thread) * TRACK_HEIGHT - scroll + 16
					: undefined,
			);
	}

	const gutter = linearArea([0, STRIP_BOTTOM, left, seen.length * TRACK_HEIGHT], shown, (_, y) =>
		rowAt(y) < seen.length
			? [
					label(seen[rowAt(y)]),
					`Seen at ${lifetimeText(model.profile, [seen[rowAt(y)]])}`,
					'Click to show this thread alone, or all again',
				]
			: [],
	);
	gutter.boxesOf = () => [];
	gutter.click = (_, y) => {
		const id = `${seen[rowAt(y)] ?? ''}`;
		if (id) setState({ threads: state.threads === id ? '' : id });
	};
	return [plot, { ...gutter, shown: undefined, pans: true }];
}
