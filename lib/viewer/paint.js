// SPDX-License-Identifier: GPL-2.0-only
// Draws a layout. Wide frames are elements as in the static picture; thin ones share a few paths.
import { frameTitle } from './details.js';
import { setAttributes, svg } from './dom.js';
import { boxFill } from './fills.js';
import { frameLabel } from './labels.js';
import { matchedIn, model, setting } from './model.js';

/** @typedef {import('./boxes.js').Box} Box */

export const GRAPH_MARGIN = 12;
const MOST_ELEMENTS = 1200;

export function rowHeight() {
	return +setting('height', `${Math.round(1.5 * +setting('fontsize', '12'))}`);
}

export class Painter {
	/** @type {Map<Element, Box>} */
	boxes = new Map();
	height = 0;
	row = 0;
	inset = 0;
	downward = false;
	/** Rows far from the window were left out. */
	isPartial = false;
	/** An empty title inside a frame keeps the browser's tooltip from doubling ours. */
	mute = svg('title');

	/** @param {string} id Of the group of frames. */
	constructor(id) {
		this.frames = svg('g', { id, class: 'frames' });
		this.slivers = svg('g', { class: 'slivers' });
		this.crumbs = svg('path', { class: 'crumbs' });
		this.hints = svg('path', { class: 'hints' });
		this.layers = [this.crumbs, this.slivers, this.frames, this.hints];
	}

	/** @param {number} height @param {boolean} downward @param {number} inset Of the root's row. */
	orient(height, downward, inset = GRAPH_MARGIN / 2) {
		Object.assign(this, { height, downward, inset, row: rowHeight() });
	}

	/** @param {number} depth */
	top(depth) {
		const fromRoot = this.inset + depth * this.row;
		return this.downward ? fromRoot : this.height - fromRoot - this.row;
	}

	/** @param {number} y */
	depthAt(y) {
		return Math.floor(((this.downward ? y : this.height - y) - this.inset) / this.row);
	}

	/** @param {number} depth @param {number} x @param {number} width @returns {string} Path data. */
	shape(depth, x, width) {
		const wide = width.toFixed(1);
		return `M${(GRAPH_MARGIN + x).toFixed(1)} ${this.top(depth)}h${wide}v${this.row - 1}h-${wide}z`;
	}

	/** @param {Element} element */
	boxOfElement(element) {
		return this.boxes.get(element.closest('g') ?? element);
	}

	/** @param {Element} element */
	muteTitle(element) {
		if (element.tagName !== 'rect') this.mute.remove();
		else if (!element.firstChild) element.append(this.mute);
	}

	/**
	 * @param {import('./boxes.js').Graph} graph @param {import('./layout.js').Layout} layout
	 * @param {Box} zoomed
	 * @param {number} first @param {number} last The rows that must be drawn.
	 */
	paint(graph, layout, zoomed, first, last, mostElements = MOST_ELEMENTS) {
		this.isPartial = layout.placed.length > mostElements;
		const isNear = (/** @type {Box} */ { depth }) =>
			!this.isPartial || (depth >= first && depth <= last);
		const near = layout.placed.filter(({ box }) => isNear(box));
		const widest = Float64Array.from(near, ({ width }) => width).sort();
		const sliver = Math.min(widest.at(-mostElements - 1) ?? 0, 40);
		const spare = [...this.frames.children].reverse();
		/** @type {Map<string, {fill: string, d: string, class: string}>} */
		const paths = new Map();
		this.boxes.clear();
		this.mute.remove();
		for (const { box, x, width } of near) {
			const fill = boxFill(graph, box);
			if (width > sliver) {
				const frame =
					spare.pop() ??
					this.frames.appendChild(svg('g', {}, svg('title'), svg('rect'), svg('text')));
				this.paintFrame(frame, graph, box, x, width, fill);
				frame.classList.toggle('parent', box.depth < zoomed.depth);
				continue;
			}
			const shade = fill.replace(/\d\b/g, '');
			const path = paths.get(shade) ?? {
				fill,
				d: '',
				class: model.matches?.[box.symbol] ? 'match' : '',
			};
			path.d += this.shape(box.depth, x, width > 2 ? width - 0.5 : width);
			paths.set(shade, path);
		}
		for (const frame of spare) frame.remove();
		this.slivers.replaceChildren(...[...paths.values()].map((path) => svg('path', path)));
		this.paintCrumbs(
			graph,
			layout.crumbs.filter(({ boxes }) => isNear(boxes[0])),
			layout.scale,
		);
	}

	/**
	 * @param {Element} frame @param {import('./boxes.js').Graph} graph @param {Box} box
	 * @param {number} x @param {number} width @param {string} fill
	 */
	paintFrame(frame, graph, box, x, width, fill) {
		const [title, rect, text] = frame.children;
		const y = this.top(box.depth);
		const label = width < 14 ? '' : frameLabel(box.symbol, width - 7);
		this.boxes.set(frame, box);
		title.textContent = frameTitle(graph, box);
		x += GRAPH_MARGIN;
		setAttributes(rect, {
			x: x.toFixed(1),
			y,
			width: width.toFixed(1),
			height: this.row - 1,
			fill,
			rx: 2,
		});
		if (label)
			setAttributes(text, { x: (x + 4).toFixed(1), y: y + (this.row - 1) / 2, dy: '.35em' });
		text.textContent = label;
		frame.classList.toggle('match', !!model.matches?.[box.symbol]);
	}

	/**
	 * Crumbs are a grey band, with a tick wherever one of them holds a match.
	 *
	 * @param {import('./boxes.js').Graph} graph
	 * @param {import('./layout.js').Layout['crumbs']} crumbs @param {number} scale
	 */
	paintCrumbs(graph, crumbs, scale) {
		let bands = '';
		let ticks = '';
		for (let { boxes, x, width } of crumbs) {
			if (width > 0.5) bands += this.shape(boxes[0].depth, x, width);
			let free = 0;
			for (const box of model.matches ? boxes : []) {
				if (x >= free && matchedIn(graph, box)) {
					ticks += this.shape(box.depth, x, 1);
					free = x + 2;
				}
				x += box.size * scale;
			}
		}
		this.crumbs.setAttribute('d', bands);
		this.hints.setAttribute('d', ticks);
	}
}
