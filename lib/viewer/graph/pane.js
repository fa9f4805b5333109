// SPDX-License-Identifier: GPL-2.0-only
// A graph on the screen: zooming, scrolling, and the frame that is selected in it.
import { lineageOf } from '../data/boxes.js';
import { pickChild } from '../data/children.js';
import { frameTitle } from '../data/figures.js';
import { boxAt, layOut, layOutAsSet } from '../data/layout.js';
import { graphOf, setting } from '../data/model.js';
import { ROOT_PATH, pathOfBox, placeIn } from '../data/place.js';
import { remember } from '../data/remember.js';
import { AMENDMENT, setState, state } from '../data/state.js';
import { openActions, subjectCard, subjectOfBox } from '../ui/details.js';
import {
	button,
	div,
	hideTooltip,
	html,
	part,
	setAttributes,
	showTooltip,
	svg,
} from '../ui/dom.js';
import { GRAPH_MARGIN, Painter, rowHeight } from './paint.js';
import { ThinFrames } from './thin-frames.js';

/** @typedef {import('../data/boxes.js').Box} Box */

export class Pane {
	/** @type {Box | null} */
	hovered = null;
	/** Pixels scrolled away from the root. */
	offset = 0;
	/** The direction and the zoom that were last shown. */
	shownPath = '';
	width = 0;
	rowsInView = 0;
	/** The scroller's size, and the first row in view, when they were last drawn. */
	size = '';
	painted = 0;

	/**
	 * @param {'zoom' | 'callers' | 'callees'} key Where the state has its zoom.
	 * @param {string} label
	 */
	constructor(key, label) {
		const isMain = key === 'zoom';
		const graph = graphOf(0, false);
		this.key = key;
		this.graph = graph;
		this.zoomed = this.selected = graph.root;
		this.downward = false;
		this.layout = layOut(graph, graph.root, 0);
		this.painter = new Painter(isMain ? 'frames' : key);
		this.outline = svg('path', { class: 'hovered' });
		this.halo = svg('path', { class: 'halo' });
		this.marker = svg('path', { class: 'selected' });
		this.thinFrames = new ThinFrames();
		this.canvas = svg(
			'svg',
			{},
			this.thinFrames.gaps,
			this.painter.frames,
			this.outline,
			this.halo,
			this.marker,
		);
		const stage = div('stage', this.thinFrames.canvas, this.canvas);
		this.scroller = html('div', { class: 'scroller', tabindex: 0, 'aria-label': label }, stage);
		this.reset = button('Reset zoom', 'Show the whole graph (0)', () => this.resetZoom(), {
			class: 'reset',
			id: isMain && 'unzoom',
		});
		this.empty = div('empty', 'No samples are left. Remove one of the steps above.');
		this.element = div('pane', this.scroller, this.reset, this.empty);
		setAttributes(stage, {
			onmousemove: (event) => this.hover(this.boxOfEvent(event), event),
			onmouseover: (event) => this.hover(this.boxOfEvent(event), event),
			onmouseleave: () => this.hover(null),
			onclick: (event) => this.click(event),
			oncontextmenu: (event) => this.contextMenu(event),
		});
		setAttributes(this.scroller, {
			onscroll: () => this.scrolled(),
			onkeyup: ({ key }) => key === 'Tab' && this.select(this.selected),
		});
		new ResizeObserver(() => this.resized()).observe(this.scroller);
	}

	/** The path of the selected frame; empty selects the zoomed one. */
	cursor() {
		if (this.key === 'zoom') return state.sel;
		return state.half === this.key ? state.halfsel : '';
	}

	isZoomed() {
		return !!state[this.key] || (this.key === 'zoom' && !!state.within);
	}

	/** @param {import('../data/boxes.js').Graph} graph @param {boolean} downward */
	show(graph, downward) {
		const path = `${graph.upward} ${state[this.key]}`;
		const moved = path !== this.shownPath;
		Object.assign(
			this,
			{ graph, downward, shownPath: path },
			placeIn(graph, state[this.key], this.cursor()),
		);
		this.reset.hidden = !this.isZoomed();
		this.empty.hidden = graph.root.size > 0;
		this.draw(moved);
		this.hover(null);
	}

	hasNewSize() {
		return this.size !== `${this.scroller.clientWidth} ${this.scroller.clientHeight}`;
	}

	resized() {
		if (this.scroller.clientWidth && this.hasNewSize()) this.draw(false);
	}

	/** @param {boolean} moved The zoom has changed. */
	draw(moved) {
		const { clientWidth, clientHeight } = this.scroller;
		const row = rowHeight();
		this.size = `${clientWidth} ${clientHeight}`;
		this.layout = remember(`layout ${this.key}`, [this.zoomed, clientWidth], () =>
			layOutAsSet(this.graph, this.zoomed, clientWidth - 2 * GRAPH_MARGIN),
		);
		const height = Math.max(clientHeight, this.layout.rows * row + GRAPH_MARGIN);
		const spare = height - clientHeight;
		if (moved) {
			// Callers stay in view, unless they would leave the callees too little room.
			const callers = this.zoomed.depth * row;
			this.offset =
				callers > 0.6 * clientHeight ? Math.round(callers - 0.3 * clientHeight) : 0;
		}
		const isMarked = this.selected !== this.zoomed;
		if (isMarked) {
			const edge = this.selected.depth * row;
			this.offset = Math.min(edge, Math.max(this.offset, edge + 3 * row - clientHeight));
		}
		this.offset = Math.min(this.offset, spare);
		this.painter.orient(height, this.downward);
		this.width = clientWidth;
		this.rowsInView = clientHeight / row;
		setAttributes(this.canvas, { width: clientWidth, height });
		this.paint();
		this.scroller.scrollTop = this.downward ? this.offset : spare - this.offset;
		for (const path of [this.halo, this.marker])
			this.outlineBoxes(path, (box) => isMarked && box === this.selected);
	}

	paint() {
		const first = this.offset / rowHeight();
		const rows = this.rowsInView;
		this.painted = first;
		this.painter.paint(
			this.graph,
			this.layout,
			this.zoomed,
			first - rows / 2,
			first + 1.5 * rows,
		);
		this.thinFrames.paint(this.graph, this.layout, this.painter, this.width, GRAPH_MARGIN);
	}

	scrolled() {
		const { scrollTop, scrollHeight, clientHeight } = this.scroller;
		// A new size scrolls too, but must leave the offset alone.
		if (this.hasNewSize()) return;
		this.offset = this.downward ? scrollTop : scrollHeight - clientHeight - scrollTop;
		const distance = Math.abs(this.offset - this.painted * rowHeight());
		if (this.painter.isPartial && distance > clientHeight / 3) this.paint();
	}

	/** @param {Element} path @param {(box: Box) => boolean} test */
	outlineBoxes(path, test) {
		const shapes = this.layout.placed.filter(({ box }) => test(box));
		path.setAttribute(
			'd',
			shapes.map((at) => this.painter.shape(at.box.depth, at.x, at.width)).join(''),
		);
	}

	/** @param {MouseEvent} event */
	boxOfEvent({ target, clientX, clientY }) {
		const { left, top } = this.canvas.getBoundingClientRect();
		return (
			this.painter.boxOfElement(/** @type {Element} */ (target)) ??
			boxAt(
				this.graph,
				this.zoomed,
				this.layout,
				clientX - left - GRAPH_MARGIN,
				this.painter.depthAt(clientY - top),
			)
		);
	}

	/** @param {Box | null} box @param {MouseEvent} [event] */
	hover(box, event) {
		if (event) this.painter.muteTitle(/** @type {Element} */ (event.target));
		if (box === this.hovered) return box && event && showTooltip(event);
		this.hovered = box;
		this.thinFrames.canvas.classList.toggle('pointing', !!box);
		this.outlineBoxes(this.outline, ({ symbol }) => symbol === box?.symbol);
		part('details').textContent =
			box && `${setting('nametype', 'Function:')} ${frameTitle(this.graph, box)}`;
		if (box && event)
			showTooltip(event, ...subjectCard(subjectOfBox(this.graph, box, this.zoomed)));
		else hideTooltip();
	}

	/** @param {MouseEvent} event */
	click(event) {
		const box = this.boxOfEvent(event);
		if (box) this.zoom(box);
		else this.select(this.zoomed);
	}

	/** @param {MouseEvent} event */
	contextMenu(event) {
		const box = this.boxOfEvent(event);
		if (!box?.symbol) return;
		setState(this.patch(this.zoomed, box), AMENDMENT);
		openActions(event);
	}

	/** @param {Box} zoomed @param {Box} selected @returns {Partial<import('../data/state.js').State>} */
	patch(zoomed, selected) {
		const zoom = pathOfBox(this.graph, zoomed);
		const sel = selected === zoomed ? '' : pathOfBox(this.graph, selected) || ROOT_PATH;
		return this.key === 'zoom'
			? { zoom, sel, fn: '', code: '', line: '' }
			: { [this.key]: zoom, half: this.key, halfsel: sel };
	}

	/** @param {Box} box @param {Partial<import('../data/state.js').State>} more */
	zoom(box, more = {}) {
		setState({ ...this.patch(box, box), ...(this.key === 'zoom' && { visit: '', ...more }) });
	}

	resetZoom() {
		this.zoom(this.graph.root, { within: '' });
	}

	/**
	 * Zooms closer than `within` if `box` would be too thin to see.
	 *
	 * @param {Box} box @param {Box} within @param {Partial<import('../data/state.js').State>} more
	 */
	select(box, within = this.zoomed, more = {}) {
		const isThin = box.size * this.scroller.clientWidth < 4 * within.size;
		const closer = isThin && lineageOf(box).find(({ size }) => size < 20 * box.size);
		setState({ ...this.patch(closer || within, box), ...more }, 'select');
	}

	subject() {
		return this.selected.symbol ? subjectOfBox(this.graph, this.selected, this.zoomed) : null;
	}

	/** @returns {import('../ui/view.js').Actions} */
	actions() {
		const { zoomed, selected } = this;
		const escape = () => (selected === zoomed ? this.resetZoom() : this.select(zoomed));
		return {
			move: (direction) => this.move(direction),
			open: () => this.zoom(selected),
			zoomOut: () => (zoomed.parent ? this.zoom(zoomed.parent) : this.resetZoom()),
			resetZoom: () => this.resetZoom(),
			escape: selected !== zoomed || this.isZoomed() ? escape : undefined,
		};
	}

	/** @param {string} direction "Up", "Down", "Left" or "Right" */
	move(direction) {
		const { graph, selected } = this;
		/** @type {Box | null | undefined} */
		let next = selected.parent;
		if (direction === (this.downward ? 'Down' : 'Up')) {
			next = pickChild(
				graph,
				selected,
				(children) => [...children].sort((a, b) => b.size - a.size)[0],
			);
		} else if (direction === 'Left' || direction === 'Right') {
			const row = this.layout.placed
				.filter(({ box }) => box.depth === selected.depth)
				.map(({ box }) => box);
			const step = direction === 'Left' ? -1 : 1;
			next = row[row.indexOf(selected) + step];
		}
		if (next) this.select(next);
	}
}
