// SPDX-License-Identifier: GPL-2.0-only
// Draws a layout. Frames are elements, as in the static picture, while there are few enough.
import { frameTitle } from '../data/figures.js';
import { model, setting } from '../data/model.js';
import { svg } from '../ui/dom.js';
import { boxFill } from './fills.js';
import { frameLabel } from './labels.js';

/** @typedef {import('../data/boxes.js').Box} Box */

export const GRAPH_MARGIN = 12;
const MOST_ELEMENTS = 300;
/** A wider frame is an element however many there are. */
const LABELLED_WIDTH = 36;

/**
 * Sets an attribute only if it differs, since the browser lays out whatever is set.
 *
 * @param {Element} element @param {string} name @param {string} value
 */
function changeAttribute(element, name, value) {
	if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** @param {Element} element @param {string} text */
function changeText(element, text) {
	if (element.textContent !== text) element.textContent = text;
}

export function rowHeight() {
	return +setting('height', `${Math.round(1.5 * +setting('fontsize', '12'))}`);
}

export class Painter {
	/** @type {Map<Element, Box>} */
	boxes = new Map();
	height = 0;
	row = rowHeight();
	baseline = Math.round((this.row - 1) / 2 + 0.33 * +setting('fontsize', '12') - 0.25);
	blank = svg('g', {}, svg('title'), svg('rect', { height: this.row - 1, rx: 2 }), svg('text'));
	inset = 0;
	downward = false;
	/** The rows that were drawn. */
	first = 0;
	last = 0;
	/** @type {import('../data/layout.js').Layout['placed']} The frames among them that are no elements. */
	thin = [];
	/** Rows far from the window were left out. */
	isPartial = false;
	/** An empty title inside a frame keeps the browser's tooltip from doubling ours. */
	mute = svg('title');

	/** @param {string} id Of the group of frames. */
	constructor(id) {
		this.frames = svg('g', { id, class: 'frames' });
	}

	/** @param {number} height @param {boolean} downward @param {number} inset Of the root's row. */
	orient(height, downward, inset = GRAPH_MARGIN / 2) {
		Object.assign(this, { height, downward, inset });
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
	 * @param {import('../data/boxes.js').Graph} graph @param {import('../data/layout.js').Layout} layout
	 * @param {Box} zoomed
	 * @param {number} first @param {number} last The rows that must be drawn.
	 */
	paint(graph, { placed, rows }, zoomed, first, last, mostElements = MOST_ELEMENTS) {
		const isCrowded = placed.length > mostElements;
		this.first = isCrowded ? Math.max(0, Math.floor(first)) : 0;
		this.last = Math.min(rows - 1, isCrowded ? Math.ceil(last) : rows);
		this.isPartial = this.last - this.first + 1 < rows;
		const near = placed.filter(({ box }) => box.depth >= this.first && box.depth <= this.last);
		const widths = new Float64Array(near.length).map((_, at) => near[at].width).sort();
		const thinWidth = Math.min(widths.at(-mostElements - 1) ?? 0, LABELLED_WIDTH);
		const spare = [...this.frames.children].reverse();
		this.thin = near.filter(({ width }) => width <= thinWidth);
		this.boxes.clear();
		this.mute.remove();
		this.frames.classList.toggle('searching', !!model.matches);
		for (const { box, x, width } of near) {
			if (width <= thinWidth) continue;
			const frame = spare.pop() ?? this.addFrame();
			this.boxes.set(frame, box);
			this.paintFrame(
				frame,
				box,
				GRAPH_MARGIN + x,
				width,
				frameTitle(graph, box, true),
				boxFill(graph, box),
			);
			frame.classList.toggle('parent', box.depth < zoomed.depth);
		}
		for (const frame of spare) frame.remove();
	}

	addFrame() {
		return this.frames.appendChild(/** @type {Element} */ (this.blank.cloneNode(true)));
	}

	/**
	 * @param {Element} frame @param {{symbol: number, depth: number}} box
	 * @param {number} x @param {number} width @param {string} heading @param {string} fill
	 */
	paintFrame(frame, { symbol, depth }, x, width, heading, fill) {
		const [title, rect, text] = frame.children;
		const y = this.top(depth);
		const label = width < 14 ? '' : frameLabel(symbol, width - 7);
		changeText(title, heading);
		changeText(text, label);
		changeAttribute(rect, 'x', x.toFixed(1));
		changeAttribute(rect, 'y', `${y}`);
		changeAttribute(rect, 'width', width.toFixed(1));
		changeAttribute(rect, 'fill', fill);
		if (label) {
			changeAttribute(text, 'x', (x + 4).toFixed(1));
			changeAttribute(text, 'y', `${y + this.baseline}`);
		}
		frame.classList.toggle('match', !!model.matches?.[symbol]);
	}
}
