// SPDX-License-Identifier: GPL-2.0-only
// Saves what is shown, as a static SVG or as text, with the words that say what it is.
import { shownNotices, summaryWords } from '../data/facts.js';
import { baseText, frameTitle, leftText } from '../data/figures.js';
import { baseName } from '../data/format.js';
import { layOutAsSet } from '../data/layout.js';
import { model, setting } from '../data/model.js';
import { foldedText } from '../data/queries.js';
import { parseQuery, state } from '../data/state.js';
import { html, svg, toast } from '../ui/dom.js';
import { stepsTaken } from '../ui/steps-taken.js';
import { DIFFERENCE_WIDTH_NOTE, legendKeys } from './fills.js';
import { frameFont, textWidth, wrapText } from './labels.js';
import { GRAPH_MARGIN, Painter, rowHeight } from './paint.js';

/**
 * A graph of a saved picture. draw() puts it below `top`.
 *
 * @typedef {object} Section
 * @property {string} caption
 * @property {(width: number, top: number) => {frames: Element, height: number}} draw
 */

const SAVED_MARGIN = 8;

/** @param {string} ending Follows the name of the profile's file. @param {string} type @param {string} text */
export function download(ending, type, text) {
	if (!text) return toast('Nothing is shown, so nothing was saved');
	// Unlike decodeURIComponent(), this takes a name that is not UTF-8.
	const [file] = parseQuery(
		baseName(location.pathname).replace(/[=&]/g, encodeURIComponent),
	).keys();
	const href = URL.createObjectURL(new Blob([text], { type }));
	html('a', { href, download: (file?.replace(/\.svg$/i, '') || 'flamegraph') + ending }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {import('./pane.js').Pane} pane @param {string} ending */
export function saveFolded({ graph, zoomed }, ending) {
	download(`${ending}.folded`, 'application/octet-stream', foldedText(graph, zoomed));
}

/** @param {import('../ui/view.js').View} view @returns {string[]} What stands above its figures. */
export function storyLines(view) {
	const steps = stepsTaken().map(({ verb, object }) => `${verb} ${object}`);
	const matched = model.matches && view.matched();
	return [
		[setting('subtitle', ''), ...summaryWords(), ...steps, leftText()]
			.filter(Boolean)
			.join(' · '),
		baseText(),
		...(matched ? [`Search ${state.s}: matched ${matched.share} ${matched.base}`] : []),
	];
}

export function noticeTexts() {
	return shownNotices().map(({ lead, cause, remedy }) => lead + cause + remedy);
}

/** @param {import('./pane.js').Pane} pane @param {string} caption @returns {Section} */
export function paneSection({ graph, zoomed, downward, painter: { frames } }, caption) {
	const zoom = zoomed.parent && `Zoomed to ${frameTitle(graph, zoomed)}`;
	return {
		caption: [caption, zoom].filter(Boolean).join(' · '),
		draw(width, top) {
			const layout = layOutAsSet(graph, zoomed, width - 2 * GRAPH_MARGIN);
			const height = (layout.rows - 1) * rowHeight();
			const painter = new Painter(frames.id);
			painter.orient(top + height, downward, downward ? top : 0);
			painter.paint(graph, layout, zoomed, 0, 0, Infinity);
			return { frames: painter.frames, height };
		},
	};
}

/** A picture that grows downwards. */
class SavedPicture {
	width = Math.max(innerWidth, 600);
	y = SAVED_MARGIN;
	/** @type {Element[]} */
	parts = [];

	/** @param {string} text @param {import('../ui/dom.js').Attributes} attributes */
	addText(text, attributes = {}, scale = 1) {
		if (!text) return;
		const size = Math.round(scale * +setting('fontsize', '12'));
		// The program that shows it may have a wider font.
		const lines = wrapText(text, (0.9 * (this.width - 2 * GRAPH_MARGIN)) / scale).map((line) =>
			svg(
				'tspan',
				{ x: GRAPH_MARGIN, y: Math.round((this.y += 1.5 * size) - 0.4 * size) },
				line,
			),
		);
		this.parts.push(svg('text', { 'font-size': size, ...attributes }, ...lines));
	}

	/** @param {Section} section @returns {boolean} Whether it has any frame. */
	addSection({ caption, draw }) {
		this.addText(caption, { 'font-weight': 'bold' });
		const { frames, height } = draw(this.width, Math.ceil(this.y + SAVED_MARGIN));
		this.parts.push(frames);
		this.y += height + 2 * SAVED_MARGIN;
		return frames.children.length > 0;
	}

	addLegend() {
		const row = rowHeight();
		let x = GRAPH_MARGIN;
		const keys = legendKeys().flatMap(({ fill, label }) => {
			const width = 1.1 * textWidth(label) + 32;
			if (x + width > this.width) [x, this.y] = [GRAPH_MARGIN, this.y + row];
			const [left, middle] = [x, this.y + row / 2];
			x += width;
			return [
				svg('circle', { cx: left + 5, cy: middle, r: 5, fill }),
				svg('text', { x: left + 15, y: middle, dy: '.35em' }, label),
			];
		});
		this.parts.push(svg('g', { id: 'legend' }, ...keys));
		this.y += row;
	}

	toString() {
		const { width } = this;
		const height = Math.ceil(this.y + SAVED_MARGIN);
		const picture = svg(
			'svg',
			{ width, height, viewBox: `0 0 ${width} ${height}`, style: `font:${frameFont()}` },
			svg(
				'style',
				{},
				'rect{stroke:#fff;stroke-width:.4}.parent{opacity:.6}.match text{fill:#fff}',
			),
			svg('path', { d: `M0 0H${width}V${height}H0z`, fill: '#fff' }),
			...this.parts,
		);
		// XML cannot hold these.
		const text = new XMLSerializer()
			.serializeToString(picture)
			.replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, '\ufffd');
		return `<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`;
	}
}

/** @param {import('../ui/view.js').View} view @param {Section[]} sections */
export function savePicture(view, sections) {
	const picture = new SavedPicture();
	picture.addText(document.title, { id: 'title' }, 1.35);
	storyLines(view).forEach((line, at) =>
		picture.addText(line, { id: !at && 'subtitle', fill: '#555' }),
	);
	const hasFrames = sections.map((section) => picture.addSection(section)).includes(true);
	picture.addLegend();
	if (model.comparison) picture.addText(DIFFERENCE_WIDTH_NOTE, { fill: '#555' });
	for (const text of noticeTexts()) picture.addText(text, { class: 'notice', fill: '#8a5a00' });
	download('-view.svg', 'image/svg+xml', hasFrames ? `${picture}` : '');
}
