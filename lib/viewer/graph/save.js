// SPDX-License-Identifier: GPL-2.0-only
// Saves what is shown, as a static SVG or as folded text.
import { html, svg } from '../ui/dom.js';
import { frameFont } from './labels.js';
import { layOutAsSet } from '../data/layout.js';
import { GRAPH_MARGIN, Painter, rowHeight } from './paint.js';
import { foldedText } from '../data/queries.js';

/** @typedef {{graph: import('../data/boxes.js').Graph, zoomed: import('../data/boxes.js').Box, downward: boolean}} Shown */

/** @param {string} name @param {string} type @param {string} text */
function download(name, type, text) {
	const href = URL.createObjectURL(new Blob([text], { type }));
	html('a', { href, download: name }).click();
	setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {Shown} shown */
export function saveFolded({ graph, zoomed }) {
	download('flamegraph.folded', 'application/octet-stream', foldedText(graph, zoomed));
}

/** @param {Shown} shown @param {string} title @param {string} caption */
export function savePicture({ graph, zoomed, downward }, title, caption) {
	const width = Math.max(innerWidth, 600);
	const layout = layOutAsSet(graph, zoomed, width - 2 * GRAPH_MARGIN);
	const height = layout.rows * rowHeight() + 68;
	const painter = new Painter('frames');
	painter.orient(height, downward, downward ? 58 : GRAPH_MARGIN);
	painter.paint(graph, layout, zoomed, 0, 0, Infinity);
	const style = 'rect{stroke:#fff;stroke-width:.4}.parent{opacity:.6}';
	const picture = svg(
		'svg',
		{ width, height, viewBox: `0 0 ${width} ${height}`, style: `font:${frameFont()}` },
		svg('style', {}, style),
		svg('path', { d: `M0 0H${width}V${height}H0z`, fill: '#fff' }),
		svg('text', { id: 'title', x: GRAPH_MARGIN, y: 26, 'font-size': 16 }, title),
		svg('text', { id: 'subtitle', x: GRAPH_MARGIN, y: 45, fill: '#666' }, caption),
		painter.frames,
	);
	// XML cannot hold these.
	const text = new XMLSerializer()
		.serializeToString(picture)
		.replace(/[\0-\b\v\f\x0e-\x1f\ufffe\uffff]/g, '\ufffd');
	download(
		'flamegraph-view.svg',
		'image/svg+xml',
		`<?xml version="1.0" encoding="UTF-8"?>\n${text}\n`,
	);
}
