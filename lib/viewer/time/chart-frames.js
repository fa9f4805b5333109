// SPDX-License-Identifier: GPL-2.0-only
// The frames of the flame chart. Drawing, pointing and saving all get theirs from here.
import { model } from '../data/model.js';
import { remember } from '../data/remember.js';
import { state } from '../data/state.js';
import { timeAxis } from '../data/timeline.js';
import { listedTracks } from './tracks.js';

/**
 * @typedef {object} Run Pieces that are drawn as one.
 * @property {number} index @property {number} node @property {number} from @property {number} to
 * @property {number} first @property {number} end Its pieces are those from `first` up to `end`.
 */

/** @typedef {{node: number, depth: number, first: Run, last: Run}} ChartFrame */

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
		/** @type {{node: number, from: number, to: number, entry: number}[]} */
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
			pieces.push({ node, from, to: from + length[entry], entry });
			reach = from + length[entry] * (off[total] ? 1 : 1.75);
			rows = Math.max(rows, depths[node]);
		});
		return { pieces, depths, rows };
	});
}

/**
 * The pieces as a pixel of `resolution` shows them: a shorter pause is none, and of the pieces that
 * end within one pixel the first stands for all.
 *
 * @param {number} resolution
 */
function chartRuns(resolution) {
	const { pieces } = chartPieces();
	return remember('runs', [pieces, resolution], () => {
		/** @type {Run[]} */
		const runs = [];
		let drawn = -Infinity;
		pieces.forEach(({ node, from, to }, at) => {
			const run = runs[runs.length - 1];
			const touches = run && from <= run.to + resolution;
			if (touches && (node === run.node || to < drawn + resolution)) {
				run.to = to;
				run.end = at + 1;
				return;
			}
			if (touches) run.to = from;
			runs.push({ index: runs.length, node, from, to, first: at, end: at + 1 });
			drawn = to;
		});
		return runs;
	});
}

/**
 * The frames that reach into `shown`. A frame is all touching runs under one node.
 *
 * @param {import('../data/timeline.js').Interval} shown @param {number} resolution
 * @returns {ChartFrame[]} At the edges they may go on; see wholeFrame().
 */
export function chartFrames(shown, resolution) {
	const { depths } = chartPieces();
	const { parent } = model.tree;
	/** @type {ChartFrame[]} */
	const frames = [];
	/** @type {ChartFrame[]} By depth. */
	const open = [];
	for (const run of chartRuns(resolution)) {
		if (run.from >= shown[1]) break;
		if (run.to <= shown[0]) continue;
		if (open[0]?.last.to !== run.from) open.length = 0;
		for (let node = run.node; node; node = parent[node]) {
			const depth = depths[node] - 1;
			if (open[depth]?.node === node) open[depth].last = run;
			else frames.push((open[depth] = { node, depth, first: run, last: run }));
		}
		open.length = depths[run.node];
	}
	return frames;
}

/**
 * All of a frame, also where it leaves the picture, from its first sample to its last.
 *
 * @param {ChartFrame} frame @param {number} resolution
 * @returns {{interval: import('../data/timeline.js').Interval, amounts: number[]}}
 */
export function wholeFrame({ node, first, last }, resolution) {
	const { tree, profile } = model;
	const { pieces, depths } = chartPieces();
	const runs = chartRuns(resolution);
	/** @param {{node: number}} part */
	function isUnder({ node: at }) {
		while (depths[at] > depths[node]) at = tree.parent[at];
		return at === node;
	}
	let [from, to] = [first.index, last.index];
	while (runs[from - 1]?.to === runs[from].from && isUnder(runs[from - 1])) from--;
	while (runs[to + 1]?.from === runs[to].to && isUnder(runs[to + 1])) to++;
	// Its first samples may lie in the last pixel of the frame before it.
	let head = runs[from].first;
	while (head && pieces[head - 1].to === pieces[head].from && isUnder(pieces[head - 1])) head--;
	const own = pieces.slice(head, runs[to].end).filter(isUnder);
	const { count, weight } = profile.timeline;
	const amounts = [model.bySamples ? count : weight, count].map((column) =>
		own.reduce((sum, { entry }) => sum + column[entry], 0),
	);
	const final = own[own.length - 1];
	return { interval: [own[0].from, Math.max(final.to, final.from + 1)], amounts };
}
