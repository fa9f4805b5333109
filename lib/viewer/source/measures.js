// SPDX-License-Identifier: GPL-2.0-only
// Sums samples into lines and instructions, within the zoom, the steps, the threads and the range.
import { OLD_WEIGHT, WEIGHT, lineageOf } from '../data/boxes.js';
import { IMAGE_OFF_CPU } from '../data/decode.js';
import { eventOf, model } from '../data/model.js';
import { boxOfPath, limitingBox, mainGraph } from '../data/place.js';
import { remember } from '../data/remember.js';
import { parseRows, parseSteps, state } from '../data/state.js';
import { totalsKept } from '../data/steps.js';
import { createSymbols } from '../data/symbols.js';
import { buildTree } from '../data/tree.js';
import { frameChain } from './listings.js';

const MOST_OTHER_EVENTS = 5;

/**
 * One set of weights. The first are those of model.columns, and the rest of other events.
 *
 * @typedef {object} Measure
 * @property {string} event Empty for the one that is shown.
 * @property {Float64Array} weights By total.
 * @property {Uint8Array} counted By total.
 * @property {number} whole What its shares are of.
 */

/**
 * @typedef {object} Cell Its sums are by measure.
 * @property {number[]} self
 * @property {number[]} total
 * @property {number} seen The last total that was counted.
 */

/** @typedef {Map<number, {cell: Cell, isSelf: boolean}[]>} Links By location. */

/** @returns {Cell} */
export function newCell() {
	return { self: [], total: [], seen: -1 };
}

/** @param {Cell} cell On either side, for the event that is shown. */
export function cellWeight({ total }) {
	return Math.max(total[WEIGHT] ?? 0, (model.comparison && total[OLD_WEIGHT]) || 0);
}

/** The zooms, as the names on the way to each; in a bottom-up graph, from the running function. */
export function zoomPaths() {
	const graph = mainGraph();
	const zooms = [
		{ graph, box: boxOfPath(graph, state.zoom) },
		...(state.within ? [limitingBox()] : []),
	];
	return zooms
		.filter(({ box }) => box.symbol)
		.map(({ graph: { upward }, box }) => ({
			upward,
			names: lineageOf(box)
				.slice(1)
				.map(({ symbol }) => model.symbols.name[symbol]),
		}));
}

/**
 * @param {Uint8Array} shown By total.
 * @param {{tree: import('../data/tree.js').Tree, symbols: import('../data/symbols.js').Symbols}} fold
 * @param {ReturnType<typeof zoomPaths>} paths
 */
function withinZoom(shown, { tree, symbols }, paths) {
	const depths = new Int32Array(tree.length);
	for (let node = 1; node < tree.length; node++) depths[node] = depths[tree.parent[node]] + 1;
	const inside = new Uint8Array(tree.length).fill(1);
	/** @param {number} node */
	const nameOf = (node) => symbols.name[tree.symbol[node]];
	for (const { upward, names } of paths) {
		const agrees = new Uint8Array(tree.length).fill(1, 0, 1);
		for (let node = 1; node < tree.length; node++) {
			const depth = depths[node];
			let at = node;
			const fits = upward
				? names.every((name, step) => nameOf(step ? (at = tree.parent[at]) : at) === name)
				: agrees[tree.parent[node]] &&
					(depth > names.length || nameOf(node) === names[depth - 1]);
			agrees[node] = +fits;
			inside[node] &= +(fits && depth >= names.length);
		}
		inside[0] = 0;
	}
	return shown.map((flag, total) => flag && inside[tree.nodeOfTotal[total]]);
}

/** @param {number} event @param {ReturnType<typeof zoomPaths>} paths @returns {Measure} */
function otherMeasure(event, paths) {
	const { profile } = model;
	const threads = parseRows(state.threads, profile.threads.length);
	const weights = model.columns[WEIGHT];
	const shown = totalsKept(profile, event, parseSteps(state.steps)).map(
		(flag, total) => flag & threads[profile.totals.thread[total]],
	);
	const symbols = createSymbols(profile, model.symbols.naming);
	const tree = paths.length ? buildTree(profile, symbols, event, !!state.collapse) : null;
	const { name, measure } = eventOf(event);
	return {
		event: measure === 'period' ? name : `${name} by ${measure}`,
		weights,
		counted: tree ? withinZoom(shown, { tree, symbols }, paths) : shown,
		whole: weights.reduce((sum, weight, total) => sum + weight * shown[total], 0),
	};
}

/** @returns {Measure[]} */
export function currentMeasures() {
	return remember('measures', [model.fold, state.zoom, state.within, state.reverse], () => {
		const paths = zoomPaths();
		const counted = paths.length ? withinZoom(model.shown, model.fold, paths) : model.shown;
		const others = model.comparison ? [] : model.events.filter((row) => row !== model.event);
		return [
			...model.columns.map((weights, at) => ({
				event: '',
				weights,
				counted,
				whole: model.all[at],
			})),
			...others.slice(0, MOST_OTHER_EVENTS).map((row) => otherMeasure(row, paths)),
		];
	});
}

/** Whether the steps have left it. @param {number} frame */
export function isFrameShown(frame) {
	const { hidden, noInline } = model.symbols.naming;
	return !hidden[frame] && !(noInline && model.profile.frames.inlined[frame]);
}

/** A wait, and what is hidden, is the own time of the code below. @param {number} location */
function hasOwnTime(location) {
	const { locations, images } = model.profile;
	return (
		images.kind[locations.image[location]] !== IMAGE_OFF_CPU &&
		frameChain(model.profile, locations.frame[location]).some(isFrameShown)
	);
}

/** A sample counts once in a cell's total, however deep the recursion. @param {Links} links */
export function sumCells(links) {
	const { stacks, totals } = model.profile;
	const measures = currentMeasures();
	const linked = new Uint32Array(stacks.length);
	for (let stack = 1; stack < stacks.length; stack++)
		linked[stack] = links.has(stacks.location[stack]) ? stack : linked[stacks.parent[stack]];
	for (let total = 0; total < totals.length; total++) {
		let leaf = totals.stack[total];
		if (!linked[leaf]) continue;
		const amounts = measures.map(({ weights, counted }) => weights[total] * counted[total]);
		/** @param {number[]} sums */
		const addTo = (sums) =>
			amounts.forEach((amount, at) => (sums[at] = (sums[at] ?? 0) + amount));
		if (!amounts.some(Boolean)) continue;
		while (leaf && !hasOwnTime(stacks.location[leaf])) leaf = stacks.parent[leaf];
		for (let stack = linked[leaf]; stack; stack = linked[stacks.parent[stack]]) {
			for (const { cell, isSelf } of links.get(stacks.location[stack]) ?? []) {
				if (isSelf && stack === leaf) addTo(cell.self);
				if (cell.seen !== total) addTo(cell.total);
				cell.seen = total;
			}
		}
	}
}
