// SPDX-License-Identifier: GPL-2.0-only
// The heat map: seconds across, the offset within the second up. What recurs lines up.
import { formatTime } from '../data/format.js';
import { clampTo, peakOf } from '../data/lists.js';
import { remember } from '../data/remember.js';
import { intervalText } from '../data/timeline.js';
import { html } from '../ui/dom.js';
import { RULER_HEIGHT } from './canvas.js';
import { activityOf, describeActivity } from './tracks.js';

const HEAT_ROWS = 50;
const HEAT_CELL = 4;
const HEAT_LEFT = 68;
export const HEAT_HEIGHT = RULER_HEIGHT + HEAT_ROWS * HEAT_CELL + 8;

/**
 * A pixel for each cell.
 *
 * @param {import('./tracks.js').Activity} activity
 * @param {Record<string, string>} ink @param {number} cells How many are painted.
 */
function heatPicture({ on, off, marked }, ink, cells) {
	const picture = html('canvas', { width: on.length / HEAT_ROWS, height: HEAT_ROWS });
	const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext('2d'));
	// On and off the CPU add up to a constant, which would show nothing.
	const heat = peakOf(on) ? on : off;
	const [peak, mostMarked] = [peakOf(heat), peakOf(marked)];
	/** @param {string} colour @param {(bin: number) => number} opacity */
	function paintCells(colour, opacity) {
		pen.fillStyle = ink[colour];
		for (let bin = 0; bin < cells; bin++) {
			const alpha = opacity(bin);
			if (!alpha) continue;
			pen.globalAlpha = Math.min(1, alpha);
			pen.fillRect(Math.floor(bin / HEAT_ROWS), HEAT_ROWS - 1 - (bin % HEAT_ROWS), 1, 1);
		}
	}
	paintCells('panel', (bin) => +!heat[bin]);
	// Under a highlight the heat is grey, or the two could not be told apart.
	if (mostMarked) {
		paintCells('idle', (bin) => heat[bin] && 0.2 + (0.8 * heat[bin]) / peak);
		paintCells('match', (bin) => marked[bin] && 0.1 + (0.9 * marked[bin]) / mostMarked);
	} else {
		paintCells('warm', (bin) => heat[bin] && 0.2 + (1.5 * heat[bin]) / peak);
		paintCells('hot', (bin) => (heat[bin] / peak) ** 2);
	}
	return picture;
}

/**
 * @param {import('./canvas.js').TimeCanvas} canvas
 * @param {import('../data/timeline.js').Interval} shown Widened to whole columns.
 * @param {number} end Of the recording. Later cells stay blank.
 * @returns {import('./canvas.js').TimeArea}
 */
export function drawHeat(canvas, [since, until], end) {
	const room = Math.max(2, canvas.width - HEAT_LEFT - 12);
	// A column is ten times longer for as long as it would be thinner than a pixel.
	const period = 10 ** Math.max(9, Math.ceil(Math.log10((until - since) / room)));
	const step = period / HEAT_ROWS;
	const origin = since - (since % period);
	const columns = Math.ceil((until - origin) / period);
	/** @type {import('../data/timeline.js').Interval} */
	const whole = [origin, origin + columns * period];
	const wide = Math.min(100, room / columns);
	const height = HEAT_ROWS * HEAT_CELL;
	const bottom = RULER_HEIGHT + height;
	const box = [HEAT_LEFT, RULER_HEIGHT, columns * wide, height];
	const edge = (/** @type {number} */ column) => Math.round(HEAT_LEFT + column * wide);
	const cells = Math.min(columns * HEAT_ROWS, Math.ceil((end - origin) / step));
	const [activity] = activityOf(whole, columns * HEAT_ROWS);

	const picture = remember('heat', [activity, canvas.ink.bg], () =>
		heatPicture(activity, canvas.ink, cells),
	);
	canvas.pen.imageSmoothingEnabled = false;
	canvas.pen.drawImage(picture, HEAT_LEFT, RULER_HEIGHT, columns * wide, height);
	for (let column = 1; wide > 8 && column < columns; column++)
		canvas.fill('bg', [edge(column), RULER_HEIGHT, 1, height]);
	canvas.ruler(box, whole);
	for (const part of [0, 0.2, 0.4, 0.6, 0.8]) {
		const label = `+${part && formatTime(part * period)}`;
		canvas.write(label, HEAT_LEFT - 6, bottom - 5 - part * height, 'muted', 'right');
	}

	/** @param {number} x @param {number} y */
	function binAt(x, y) {
		const column = clampTo(Math.floor((x - HEAT_LEFT) / wide), 0, columns - 1);
		return column * HEAT_ROWS + clampTo(Math.floor((bottom - y) / HEAT_CELL), 0, HEAT_ROWS - 1);
	}

	/** @type {import('./canvas.js').TimeArea['at']} */
	function at(x, y) {
		const from = origin + Math.min(binAt(x, y), cells - 1) * step;
		return [from, Math.min(from + step, end)];
	}

	return {
		box,
		at,
		boxesOf(interval) {
			const [from, to] = interval.map((time) =>
				clampTo((time - origin) / period, 0, columns),
			);
			const boxes = [];
			for (let column = Math.floor(from); from < to && column < to; column++) {
				const [low, high] = [from, to].map(
					(place) => clampTo(place - column, 0, 1) * height,
				);
				boxes.push([
					edge(column),
					bottom - high,
					edge(column + 1) - edge(column),
					high - low,
				]);
			}
			return boxes;
		},
		describe: (x, y) =>
			binAt(x, y) >= cells
				? []
				: [`${intervalText(at(x, y))} s`, ...describeActivity(activity, binAt(x, y), step)],
	};
}
