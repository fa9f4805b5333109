// SPDX-License-Identifier: GPL-2.0-only
// Where the boxes of a zoomed graph go. The work follows what can be seen.
import { lineageOf } from './boxes.js';
import { THIN_RUN, childrenOf } from './children.js';
import { isWhole } from './figures.js';
import { model, setting } from './model.js';

/** @typedef {import('./boxes.js').Box} Box */
/** @typedef {import('./boxes.js').Graph} Graph */

/**
 * @typedef {object} Layout
 * @property {{box: Box, x: number, width: number}[]} placed Row by row, from left to right.
 * @property {Layout['placed']} tooThin Boxes too thin to place, and runs of them.
 * @property {number} rows
 * @property {number} scale Pixels for each unit of size.
 * @property {number} minWidth
 */

const MOST_PLACED = 4000;
/** Above this many siblings, pointing does not tell the thin ones apart: it would be too slow. */
const MOST_POINTED_AT = 50000;

/**
 * @param {Graph} graph @param {Box} zoomed Fills `width`, as its ancestors do.
 * @param {number} width @param {number} minWidth Raised until the boxes are few enough.
 * @returns {Layout}
 */
export function layOut(graph, zoomed, width, minWidth = 0.5) {
	const scale = width / zoomed.size;
	const placed =
		zoomed.size && width > 0 ? lineageOf(zoomed).map((box) => ({ box, x: 0, width })) : [];
	/** @type {Layout['tooThin']} */
	const tooThin = [];
	for (let at = zoomed.depth; at < placed.length; at++) {
		if (at - zoomed.depth > MOST_PLACED && minWidth < 32)
			return layOut(graph, zoomed, width, 2 * minWidth);
		let x = placed[at].x;
		for (const box of childrenOf(graph, placed[at].box, minWidth / scale)) {
			const wide = box.size * scale;
			(wide >= minWidth && box.symbol !== THIN_RUN ? placed : tooThin).push({
				box,
				x,
				width: wide,
			});
			x += wide;
		}
	}
	return { placed, tooThin, rows: (placed.at(-1)?.box.depth ?? 0) + 2, scale, minWidth };
}

/** With --total and --minwidth. @param {Graph} graph @param {Box} zoomed @param {number} width */
export function layOutAsSet(graph, zoomed, width) {
	const least = setting('minwidth', '0.5');
	const minWidth = Math.max(0.05, parseFloat(least) * (least.endsWith('%') ? width / 100 : 1));
	const layout = layOut(
		graph,
		zoomed,
		width * (isWhole(graph, zoomed) ? model.filled : 1),
		minWidth,
	);
	if (layout.placed.length) layout.placed[0].width = width;
	return layout;
}

/** @param {Box[]} children @param {number} rest From their left edge, and then from the child's. */
function childAt(children, rest) {
	for (const child of children) {
		if (rest < child.size) return { child, rest };
		rest -= child.size;
	}
	return { child: undefined, rest };
}

/**
 * The box drawn at a point, even if it is too thin to have been placed.
 *
 * @param {Graph} graph @param {Box} zoomed @param {Layout} layout
 * @param {number} x @param {number} depth
 */
export function boxAt(graph, zoomed, { scale, minWidth }, x, depth) {
	let rest = x / scale;
	if (!(rest >= 0 && rest < zoomed.size && depth >= 0)) return null;
	/** @type {Box | undefined} */
	let box = lineageOf(zoomed)[Math.min(depth, zoomed.depth)];
	while (box && box.depth < depth) {
		if (box.size * scale < minWidth) return null;
		/** @type {Box} */
		const parent = box;
		let found = childAt(childrenOf(graph, parent, minWidth / scale), rest);
		const isPointedAt = found.child?.symbol === THIN_RUN && found.child.depth === depth;
		if (isPointedAt && parent.fanOut <= MOST_POINTED_AT)
			found = childAt(childrenOf(graph, parent), rest);
		if (found.child?.symbol === THIN_RUN) return null;
		({ child: box, rest } = found);
	}
	return box ?? null;
}
