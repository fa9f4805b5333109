// SPDX-License-Identifier: GPL-2.0-only
// The canvas that the time views draw on, with their ruler and their marks for ranges.
import { clampTo } from '../data/lists.js';
import { secondsText } from '../data/timeline.js';
import { html } from '../ui/dom.js';

/** @typedef {import('../data/timeline.js').Interval} TimeInterval */

/**
 * A part of the canvas that answers to the pointer.
 *
 * @typedef {object} TimeArea
 * @property {number[]} box Left, top, width and height.
 * @property {(x: number, y: number) => TimeInterval} at The time at a point, or at the nearest.
 * @property {(interval: TimeInterval) => number[][]} boxesOf
 * @property {(x: number, y: number) => string[]} describe The lines of a tooltip, within `box`.
 * @property {(x: number, y: number) => void} [click] Within `box`.
 * @property {(x: number, y: number) => number} [functionAt] The symbol that a right click selects.
 * @property {() => void} [overlay] Draws what a range must not dim.
 * @property {TimeInterval} [shown] Set if time runs from left to right.
 * @property {boolean} [pans] A drag moves the picture, and marks nothing.
 */

export const RULER_HEIGHT = 16;

/** @param {number} least @returns {number} The next of 1, 2, 5, 10, 20... */
function roundStep(least) {
	const power = 10 ** Math.floor(Math.log10(least));
	return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

/**
 * @param {number[]} box @param {TimeInterval} shown @param {TimeArea['describe']} describe
 * @returns {TimeArea}
 */
export function linearArea(box, shown, describe) {
	const [left, top, width, height] = box;
	const resolution = (shown[1] - shown[0]) / width;
	return {
		box,
		shown,
		describe,
		at(x) {
			const time = shown[0] + clampTo(x - left, 0, width) * resolution;
			return [time, time];
		},
		boxesOf(interval) {
			const [from, to] = interval.map((time) =>
				clampTo((time - shown[0]) / resolution, 0, width),
			);
			return from < to ? [[left + from, top, Math.max(1, to - from), height]] : [];
		},
	};
}

export class TimeCanvas {
	element = html('canvas', { role: 'img', 'aria-label': 'Activity over time' });
	pen = /** @type {CanvasRenderingContext2D} */ (this.element.getContext('2d'));
	width = 0;
	height = 0;
	/** @type {Record<string, string>} */
	ink = {};

	/** @param {number} width @param {number} height */
	clear(width, height) {
		const { element, pen } = this;
		const style = getComputedStyle(element);
		for (const name of 'bg panel text muted line accent match busy idle warm hot'.split(' '))
			this.ink[name] = style.getPropertyValue(`--${name}`);
		this.width = width;
		this.height = height;
		element.width = width * devicePixelRatio;
		element.height = height * devicePixelRatio;
		element.style.cssText = `width:${width}px;height:${height}px`;
		pen.scale(devicePixelRatio, devicePixelRatio);
		pen.textBaseline = 'middle';
		pen.font = '11px system-ui, sans-serif';
	}

	/** @param {string} colour A name of `ink`, or a colour. @param {number[]} box */
	fill(colour, [x, y, width, height], alpha = 1) {
		const { pen } = this;
		pen.fillStyle = this.ink[colour] ?? colour;
		pen.globalAlpha = alpha;
		pen.fillRect(x, y, width, height);
		pen.globalAlpha = 1;
	}

	/** @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align */
	write(text, x, y, colour = 'muted', align = 'left') {
		this.pen.fillStyle = this.ink[colour] ?? colour;
		this.pen.textAlign = align;
		this.pen.fillText(text, x, y);
	}

	/** Labels the time above a box. @param {number[]} box @param {TimeInterval} shown */
	ruler([left, top, width], [from, to]) {
		const step = roundStep(Math.max(1, ((to - from) * 90) / width));
		// Ticks are multiplied, not added up: far from 0, adding a tiny step changes nothing.
		for (let tick = 0; tick * 90 < width; tick++) {
			const time = (Math.ceil(from / step) + tick) * step;
			const x = Math.round(left + ((time - from) * width) / (to - from));
			if (x > left + width - 40) break;
			this.fill('line', [x, top - RULER_HEIGHT + 2, 1, RULER_HEIGHT - 2]);
			this.write(`${secondsText(time, step)} s`, x + 4, top - RULER_HEIGHT / 2);
		}
	}

	/**
	 * Dims all but the two intervals, and outlines them.
	 *
	 * @param {TimeArea} area @param {TimeInterval | null} range @param {TimeInterval | null} baseline
	 */
	mark(area, range, baseline) {
		const { pen } = this;
		const intervals = [baseline, range];
		const outlines = intervals.map((interval) => (interval ? area.boxesOf(interval) : []));
		const clear = intervals
			.flatMap((interval) => (interval ? [interval] : []))
			.sort((a, b) => a[0] - b[0]);
		let dimmed = 0;
		for (const [from, to] of range ? [...clear, [Infinity, Infinity]] : []) {
			if (dimmed < from)
				for (const box of area.boxesOf([dimmed, from])) this.fill('bg', box, 0.6);
			dimmed = Math.max(dimmed, to);
		}
		pen.lineWidth = 1.5;
		outlines.forEach((boxes, isRange) => {
			pen.strokeStyle = isRange ? this.ink.accent : this.ink.text;
			pen.setLineDash(isRange ? [] : [4, 3]);
			pen.beginPath();
			// Along the upper edges and back along the lower ones.
			for (const [x, y, width] of boxes)
				for (const edge of [x, x + width]) pen.lineTo(edge, y);
			for (const [x, y, width, height] of [...boxes].reverse())
				for (const edge of [x + width, x]) pen.lineTo(edge, y + height);
			pen.closePath();
			pen.stroke();
		});
	}
}
