// SPDX-License-Identifier: GPL-2.0-only
// The flame chart: one thread's stacks in the order of time, outermost frame on top.
import { symbolFill } from '../graph/fills.js';
import { formatCount, formatTime } from '../data/format.js';
import { frameFont, frameLabel } from '../graph/labels.js';
import { model, remember } from '../data/model.js';
import { rowHeight } from '../graph/paint.js';
import { state } from '../data/state.js';
import { linearArea } from './canvas.js';
import { intervalText, timeAxis } from '../data/timeline.js';
import { listedTracks } from './tracks.js';

/** The threads that have something to chart, and the one of them that is charted. */
export function chartThreads() {
	const { profile, shown } = model;
	const threads = remember('chart threads', [shown], () => {
		const has = new Set(profile.totals.thread.filter((_, total) => shown[total]));
		return listedTracks(false).filter((thread) => has.has(thread));
	});
	return { threads, thread: threads.find((thread) => `${thread}` === state.track) ?? threads[0] };
}

/** The thread's entries as pieces that do not overlap, and that touch unless there was a pause. */
export function chartPieces() {
	const { profile, tree, shown, event } = model;
	const { thread } = chartThreads();
	const depths = remember('depths', [tree], () => {
		const depth = new Int32Array(tree.length);
		for (let node = 1; node < tree.length; node++) depth[node] = depth[tree.parent[node]] + 1;
		return depth;
	});
	return remember('pieces', [tree, shown, thread], () => {
		const { timeline, totals } = profile;
		const { start, length, off } = timeAxis(profile);
		/** @type {{node: number, from: number, to: number, count: number}[]} */
		const pieces = [];
		let rows = 0;
		let reach = 0;
		timeline.total.forEach((total, entry) => {
			if (
				totals.event[total] !== event ||
				(totals.thread[total] !== thread && !timeline.untimed)
			)
				return;
			const node = shown[total] ? tree.nodeOfTotal[total] : 0;
			const from = start[entry];
			if (from <= reach && pieces.length) pieces[pieces.length - 1].to = from;
			pieces.push({ node, from, to: from + length[entry], count: timeline.count[entry] });
			reach = from + length[entry] * (off[total] ? 1 : 1.75);
			rows = Math.max(rows, depths[node]);
		});
		return { pieces, depths, rows };
	});
}

/**
 * Calls `emit` for each frame: a run of touching pieces under one node. Of the pieces that end
 * within one `resolution` of time, the first stands for all.
 *
 * @param {import('../data/timeline.js').Interval} shown @param {number} resolution
 * @param {(node: number, from: number, to: number) => void} emit
 */
function chartFrames(shown, resolution, emit) {
	const { pieces, depths } = chartPieces();
	const { parent } = model.tree;
	/** @type {number[][]} By depth: a node and its start. */
	const open = [];
	let [reached, drawn] = [0, -Infinity];
	const closeBelow = (/** @type {number} */ depth) => {
		for (const [node, from] of open.splice(depth)) emit(node, from, reached);
	};
	for (const { node, from, to } of pieces) {
		if (from >= shown[1]) break;
		if (to <= shown[0]) continue;
		if (from > reached + resolution) closeBelow(0);
		if (to >= drawn + resolution || !open.length) {
			let shared = node;
			while (shared && open[depths[shared] - 1]?.[0] !== shared) shared = parent[shared];
			closeBelow(depths[shared]);
			for (let at = node; at !== shared; at = parent[at]) open[depths[at] - 1] = [at, from];
			drawn = to;
		}
		reached = to;
	}
	closeBelow(0);
}

/**
 * @param {import('./canvas.js').TimeCanvas} canvas @param {import('../data/timeline.js').Interval} shown
 * @param {number} top @param {number} scroll
 * @param {(interval: import('../data/timeline.js').Interval) => void} zoom
 * @returns {import('./canvas.js').TimeArea}
 */
export function drawChart(canvas, shown, top, scroll, zoom) {
	const { tree, symbols, profile } = model;
	const { untimed } = profile.timeline;
	const { depths, pieces } = chartPieces();
	const box = [12, top, Math.max(2, canvas.width - 24), canvas.height - top];
	const resolution = (shown[1] - shown[0]) / box[2];
	const row = rowHeight();
	const { font } = canvas.pen;
	/** @type {string[]} */
	const fills = [];

	canvas.pen.font = frameFont();
	chartFrames(shown, resolution, (node, from, to) => {
		const y = top + (depths[node] - 1) * row - scroll;
		if (y < top - row || y > canvas.height) return;
		const symbol = tree.symbol[node];
		const x = Math.max(0, (from - shown[0]) / resolution);
		const width = Math.min(box[2], (to - shown[0]) / resolution) - x;
		const drawn = width > 3 ? width - 1 : Math.max(width, 0.7);
		const isMatch = model.matches?.[symbol];
		const isDimmed = model.matches && !isMatch;
		canvas.fill(
			(fills[symbol] ??= symbolFill(symbol)),
			[12 + x, y, drawn, row - 1],
			isDimmed ? 0.4 : 1,
		);
		if (width <= 20) return;
		const label = frameLabel(symbol, width - 7);
		canvas.write(label, x + 16, y + row / 2, isDimmed ? 'text' : isMatch ? '#fff' : '#000');
	});
	if (!fills.length)
		canvas.write(
			'This thread has no samples here.',
			canvas.width / 2,
			top + 40,
			'muted',
			'center',
		);
	canvas.pen.font = font;
	canvas.fill('bg', [0, 0, canvas.width, top]);
	if (!untimed) canvas.ruler(box, shown);

	/** The whole frame at a point, also where it leaves the picture. @param {number} x @param {number} y */
	function frameAt(x, y) {
		const [time] = area.at(x, y);
		const depth = Math.floor((y - top + scroll) / row) + 1;
		const index = pieces.findIndex(({ from, to }) => to > time && from < time + resolution);
		/** @param {number} at */
		const ancestor = (at) => {
			let node = pieces[at]?.node ?? 0;
			while (depths[node] > depth) node = tree.parent[node];
			return node;
		};
		const node = ancestor(index);
		if (depths[node] !== depth) return null;
		let [first, last] = [index, index];
		while (ancestor(first - 1) === node && pieces[first - 1].to === pieces[first].from) first--;
		while (ancestor(last + 1) === node && pieces[last].to === pieces[last + 1].from) last++;
		const count = pieces.slice(first, last + 1).reduce((sum, piece) => sum + piece.count, 0);
		return { node, from: pieces[first].from, to: pieces[last].to, count };
	}

	const area = linearArea(box, shown, (x, y) => {
		const frame = frameAt(x, y);
		if (!frame) return [];
		const { node, from, to, count } = frame;
		const when = untimed
			? ''
			: `${formatTime(to - from)}, at ${intervalText([from, to], resolution)} s`;
		return [
			symbols.name[tree.symbol[node]],
			when,
			`${formatCount(count)} sample${count === 1 ? '' : 's'}`,
		];
	});
	area.pans = true;
	area.click = (x, y) => {
		const frame = frameAt(x, y);
		if (frame) zoom([frame.from, frame.to]);
	};
	return area;
}
