// SPDX-License-Identifier: GPL-2.0-only
// The heat map: seconds across, the offset within the second up. What recurs lines up.
import { formatTime } from './format.js';
import { RULER_HEIGHT, clampTo } from './time-canvas.js';
import { intervalText } from './time-range.js';
import { activityOf, describeActivity, peakOf } from './time-tracks.js';

const HEAT_ROWS = 50;
const HEAT_CELL = 4;
const HEAT_LEFT = 68;
export const HEAT_HEIGHT = RULER_HEIGHT + HEAT_ROWS * HEAT_CELL + 8;

/**
 * @param {import('./time-canvas.js').TimeCanvas} canvas @param {number} end
 * @returns {import('./time-canvas.js').TimeArea[]}
 */
export function drawHeat(canvas, end) {
	const room = Math.max(2, canvas.width - HEAT_LEFT - 12);
	// A column is ten times longer for as long as it would be thinner than a pixel.
	const period = 10 ** Math.max(9, Math.ceil(Math.log10(end / room)));
	const step = period / HEAT_ROWS;
	const columns = Math.ceil(end / period);
	const wide = Math.min(100, room / columns);
	const height = HEAT_ROWS * HEAT_CELL;
	const bottom = RULER_HEIGHT + height;
	const box = [HEAT_LEFT, RULER_HEIGHT, columns * wide, height];
	const [activity] = activityOf([0, columns * period], columns * HEAT_ROWS);
	const { on, off, marked } = activity;
	// On and off the CPU add up to a constant, which would show nothing.
	const heat = peakOf(on) ? on : off;
	const peak = peakOf(heat);
	const mostMarked = peakOf(marked);
	const isMarked = mostMarked > 0;

	/** The cells [from, to) of one column. @param {number} column @param {number} from @param {number} to */
	function cells(column, from, to) {
		const [left, right] = [column, column + 1].map((edge) =>
			Math.round(HEAT_LEFT + edge * wide),
		);
		return [left, bottom - to * HEAT_CELL, right - left, (to - from) * HEAT_CELL];
	}

	/** @param {number} x @param {number} y */
	function binAt(x, y) {
		const column = clampTo(Math.floor((x - HEAT_LEFT) / wide), 0, columns - 1);
		return column * HEAT_ROWS + clampTo(Math.floor((bottom - y) / HEAT_CELL), 0, HEAT_ROWS - 1);
	}

	for (let bin = 0; bin * step < end; bin++) {
		const cell = cells(Math.floor(bin / HEAT_ROWS), bin % HEAT_ROWS, (bin % HEAT_ROWS) + 1);
		const level = heat[bin] / (peak || 1);
		cell[2] -= +(wide > 8);
		canvas.fill('panel', cell);
		// Under a highlight the heat is grey, or the two could not be told apart.
		if (level) canvas.fill(isMarked ? 'idle' : 'warm', cell, 0.15 + 1.5 * level);
		if (!isMarked) canvas.fill('hot', cell, level ** 2);
		if (marked[bin]) canvas.fill('match', cell, 0.1 + (0.9 * marked[bin]) / mostMarked);
	}
	canvas.ruler(box, [0, columns * period]);
	for (let fifth = 0; fifth < 5; fifth++)
		canvas.write(
			fifth ? `+${formatTime((fifth * period) / 5)}` : '+0',
			HEAT_LEFT - 6,
			bottom - 5 - (fifth * height) / 5,
			'muted',
			'right',
		);

	return [
		{
			box,
			at: (x, y) => [binAt(x, y) * step, (binAt(x, y) + 1) * step],
			boxesOf([from, to]) {
				const boxes = [];
				for (
					let column = Math.floor(from / period);
					column < Math.min(columns, to / period);
					column++
				) {
					const row = (/** @type {number} */ time) =>
						clampTo(time / step - column * HEAT_ROWS, 0, HEAT_ROWS);
					boxes.push(cells(column, row(from), row(to)));
				}
				return boxes;
			},
			describe(x, y) {
				const bin = binAt(x, y);
				return [
					`${intervalText([bin * step, (bin + 1) * step])} s`,
					...describeActivity(activity, bin, step),
				];
			},
		},
	];
}
