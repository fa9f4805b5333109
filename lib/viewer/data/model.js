// SPDX-License-Identifier: GPL-2.0-only
// All that follows from the profile and the state. Each part is redone only when its inputs change.
import { COUNT, OLD_WEIGHT, WEIGHT, createGraph } from './boxes.js';
import { baselineRuns, comparisonOf, differenceSize, splitSides } from './change.js';
import { matchMeter, matchNames, shownSpellings, totalsUnder } from './matches.js';
import { remember } from './remember.js';
import { shortName } from './short-name.js';
import { isCharting, parseRows, parseSteps, state } from './state.js';
import { hiddenFrames, totalsKept } from './steps.js';
import { createSymbols, imageOfFrame } from './symbols.js';
import { samplesPerStack, timeWeights } from './timeline.js';
import { buildTree, sumTree } from './tree.js';

/** @typedef {{count: Float64Array, weight: Float64Array}} Weights By total. */

/**
 * @typedef {object} Model
 * @property {import('./decode.js').Profile} profile
 * @property {number[]} events The rows that have samples.
 * @property {number} event
 * @property {import('./symbols.js').Symbols} symbols
 * @property {import('./tree.js').Tree} tree
 * @property {Uint8Array} kept By total: of the event, and left by the steps.
 * @property {Uint8Array} shown The same, and of a chosen thread.
 * @property {Float64Array[]} columns By total, what each of the fold's sums adds up.
 * @property {boolean} bySamples Counts stand in for weights.
 * @property {import('./boxes.js').Fold} fold
 * @property {number[]} all The amounts of the root.
 * @property {number} filled How much of the width the root takes: 1, but for --total.
 * @property {number} unfiltered The weight of the root, were there no steps, range or choice of threads.
 * @property {boolean} hasSides There is a before and an after.
 * @property {string} side The one of them that is shown alone, if any.
 * @property {import('./change.js').Comparison | null} comparison Set if both are shown.
 * @property {Uint8Array | null} matches By symbol.
 * @property {string} searchError
 * @property {number} selected A symbol, or 0.
 */

export const model = /** @type {Model} */ ({});

/** @param {string} option @param {string} otherwise */
export function setting(option, otherwise) {
	return model.profile.settings.get(option) ?? otherwise;
}

/** @param {number} row */
export function eventOf(row) {
	const { events, strings } = model.profile;
	const [name, measure, unit] = [events.name, events.measure, events.unit].map(
		(column) => strings[column[row]],
	);
	return { name, measure, unit, scale: 10 ** events.decimals[row] };
}

function chosenEvent() {
	const named = model.events.filter((row) => eventOf(row).name === state.event);
	const rows = named.length ? named : model.events;
	/** @param {string} measure */
	const find = (measure) => rows.find((row) => eventOf(row).measure === measure);
	return find(state.weight) ?? (named.length ? find('period') : null) ?? rows[0] ?? 0;
}

function updateTree() {
	const { profile, event } = model;
	const hides = parseSteps(state.steps).filter(([verb]) => verb === 'hide');
	const { by, noinline, srcline, short, collapse, own } = state;
	const inputs = [profile, event, `${hides}`, by, noinline, srcline, short, collapse, own];
	[model.symbols, model.tree] = remember('tree', inputs, () => {
		const symbols = createSymbols(profile, {
			by: by.split(','),
			noInline: !!noinline,
			srcline: !!srcline,
			addrs: profile.settings.has('addrs'),
			short: !!short,
			hidden: hiddenFrames(profile, hides, !!own),
		});
		return /** @type {const} */ ([symbols, buildTree(profile, symbols, event, !!collapse)]);
	});
}

function updateShown() {
	const { profile, event } = model;
	const kept = remember('kept', [profile, event, state.steps], () =>
		totalsKept(profile, event, parseSteps(state.steps)),
	);
	model.kept = kept;
	model.shown = remember('shown', [kept, state.threads], () => {
		const chosen = parseRows(state.threads, profile.threads.length);
		return state.threads
			? kept.map((flag, total) => flag & chosen[profile.totals.thread[total]])
			: kept;
	});
}

/** @param {Float64Array} column By total. */
export function sumOfEvent(column, row = model.event) {
	const { event } = model.profile.totals;
	let sum = 0;
	for (let total = 0; total < column.length; total++)
		if (event[total] === row) sum += column[total];
	return sum;
}

function updateColumns() {
	const { profile, event } = model;
	const { range } = state;
	// A chart has one side.
	const versus = isCharting() ? '' : state.versus;
	const stored = remember('sides', [profile], () => splitSides(profile));
	const after =
		remember('ranges', [profile, range, versus], () =>
			timeWeights(profile, { range, versus }),
		) ?? stored;
	// Samples that all weigh nothing are still worth seeing.
	const bySamples =
		state.weight === 'samples' ||
		!remember('weighs', [profile, event], () => sumOfEvent(profile.totals.weight));
	const side = after.before ? state.side : '';
	/** @param {Weights | null} weights */
	const columnsOf = (weights) =>
		weights ? [bySamples ? weights.count : weights.weight, weights.count] : [];
	const [whole] = columnsOf((side === 'before' && stored.before) || stored);
	Object.assign(model, { bySamples, side, hasSides: !!after.before });
	model.unfiltered = remember('unfiltered', [whole, event], () => sumOfEvent(whole));
	model.columns = remember('columns', [after, bySamples, side], () => [
		...columnsOf(side === 'before' ? null : after),
		...columnsOf(side === 'after' ? null : after.before),
	]);
}

/** Whether the sides can be scaled to one total: text with two counts has been already. */
export function isScalable() {
	return !!state.versus || model.profile.facts.has('baseline');
}

/** The sides are scaled by what is shown of them, as --diff scales what the filters leave. */
function updateFold() {
	const { profile, event, tree, symbols, shown, columns } = model;
	const sums = remember('sums', [tree, shown, columns], () =>
		columns.map((column) => sumTree(tree, column, shown)),
	);
	const all = sums.map(({ total }) => total[0]);
	const comparison = remember('comparison', [sums, state.unscaled], () => {
		if (sums.length <= OLD_WEIGHT) return null;
		const groupSize = state.versus
			? remember('group size', [profile, event], () => samplesPerStack(profile, event))
			: 1;
		return comparisonOf(all, !state.unscaled && isScalable(), groupSize, baselineRuns(profile));
	});
	const fold = remember('fold', [sums, comparison], () => {
		const size = comparison ? differenceSize(tree, sums, comparison) : sums[WEIGHT];
		return { tree, symbols, sums, size };
	});
	const filled = Math.min(1, countOf(all) / +setting('total', '0')) || 1;
	Object.assign(model, { all, comparison, fold, filled });
}

function updateMatches() {
	const { symbols } = model;
	const [matches, error] = remember('matches', [symbols, state.s, state.ignorecase], () => {
		if (!state.s) return [null, ''];
		const names = remember('shown names', [symbols], () => symbols.name.map(shownSpellings));
		const { flags, error } = matchNames(names, state.s, !!state.ignorecase);
		// A whole name that is pasted finds its short form.
		const pasted = symbols.naming.short && symbols.ofName.get(shortName(state.s));
		if (pasted) flags[pasted] = 1;
		return error && !flags.includes(1) ? [null, error] : [flags, ''];
	});
	Object.assign(model, { matches, searchError: error });
}

/** Brings `model` up to date with `state`, and with model.profile. */
export function updateModel() {
	const { profile } = model;
	model.events = remember('events', [profile], () => {
		const sampled = new Uint8Array(profile.events.length);
		const { length, event } = profile.totals;
		for (let total = 0; total < length; total++) sampled[event[total]] = 1;
		return [...sampled.keys()].filter((row) => sampled[row]);
	});
	model.event = chosenEvent();
	updateTree();
	updateShown();
	updateColumns();
	updateFold();
	updateMatches();
}

/** @param {number} symbol @param {boolean} upward As for createGraph(). */
export function graphOf(symbol, upward) {
	return remember(`graph ${!symbol} ${upward}`, [model.fold, symbol, state.sort], () =>
		createGraph(model.fold, symbol, upward, state.sort === 'weight'),
	);
}

/** @param {import('./boxes.js').Graph} graph @returns The search's matchMeter(), if there is one. */
export function searchMeter(graph, sum = graph.fold.size) {
	const { matches } = model;
	if (!matches) return null;
	const name = `meter ${graph.upward} ${graph.fold.sums.indexOf(sum)}`;
	// The array is reused: allocating one for each typed letter costs more than filling it.
	const zeros = (/** @type {number} */ length) =>
		remember(`${name} sums`, [length], () => new Float64Array(length)).fill(0);
	return remember(name, [graph, matches], () => matchMeter(graph, matches, sum, zeros));
}

/** Flags the totals whose stack has a match or, with no search, the selected function. */
export function markedTotals() {
	const { tree, symbols, matches, selected } = model;
	return remember('marked', [tree, matches ?? selected], () => {
		if (!matches && !selected) return null;
		const wanted =
			matches ?? new Uint8Array(symbols.name.length).fill(1, selected, selected + 1);
		return totalsUnder(tree, wanted);
	});
}

/** @param {number[]} amounts From WEIGHT on. @returns {number} Samples, or what folded text counted. */
export function countOf(amounts) {
	const { name, scale } = eventOf(model.event);
	return name || model.bySamples ? amounts[COUNT] : amounts[WEIGHT] / scale;
}

/** @param {number} frame */
export function imagePath(frame) {
	const { profile } = model;
	return profile.strings[profile.images.path[imageOfFrame(profile, frame)]];
}
