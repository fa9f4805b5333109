// SPDX-License-Identifier: GPL-2.0-only
// Draws the frames that are too many to be elements, on a canvas with one pixel for each row.
import { model, searchMeter } from '../data/model.js';
import { html, svg } from '../ui/dom.js';
import { boxFill, matchFill } from './fills.js';

export class ThinFrames {
	canvas = html('canvas');
	/** Goes over the canvas, to part its rows. */
	gaps = svg('path', { class: 'gaps' });

	/**
	 * @param {import('../data/boxes.js').Graph} graph @param {import('../data/layout.js').Layout} layout
	 * @param {import('./paint.js').Painter} painter Has drawn the wider frames.
	 * @param {number} width @param {number} margin
	 */
	paint(graph, { tooThin }, painter, width, margin) {
		const { canvas } = this;
		const { first, last, row, downward, thin } = painter;
		const rows = last - first + 1;
		const top = painter.top(downward ? first : last);
		const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
		canvas.width = Math.round(width * devicePixelRatio);
		canvas.height = rows;
		canvas.style.cssText = `top:${top}px;width:${width}px;height:${rows * row}px`;
		context.scale(devicePixelRatio, downward ? 1 : -1);
		context.translate(margin, downward ? -first : -last - 1);

		context.fillStyle = '#8884';
		const near = tooThin.filter(({ box }) => box.depth >= first && box.depth <= last);
		for (let at = 0; at < near.length;) {
			const { box, x } = near[at];
			let end = x;
			for (; near[at]?.box.depth === box.depth && near[at].x < end + 0.01; at++)
				end = near[at].x + near[at].width;
			context.fillRect(x, box.depth, end - x, 1);
		}
		for (const { box, x, width } of thin) {
			if (model.matches) context.globalAlpha = model.matches[box.symbol] ? 1 : 0.4;
			context.fillStyle = boxFill(graph, box);
			context.fillRect(x, box.depth, width > 2 ? width - 0.5 : width, 1);
		}

		// A tick, or a tint, wherever thin boxes hold a match.
		const meter = searchMeter(graph);
		context.fillStyle = matchFill();
		let ticked = { depth: 0, x: 0 };
		for (const { box, x, width } of meter ? near : []) {
			const isCovered = box.depth === ticked.depth && x + width < ticked.x + 1;
			const matched = !isCovered && meter?.(box);
			if (!matched) continue;
			ticked = { depth: box.depth, x };
			context.globalAlpha = width > 2 ? Math.max(0.25, matched / box.size) : 1;
			context.fillRect(x, box.depth, Math.max(1, width), 1);
		}
		const lines = Array.from(
			{ length: rows },
			(_, at) => `M0 ${top + (at + 1) * row - 0.5}H${width}`,
		);
		this.gaps.setAttribute('d', lines.join(''));
	}
}
