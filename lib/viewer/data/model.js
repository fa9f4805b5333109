// SPDX-License-Identifier: GPL-2.0-only
// All that follows from the profile and the state. Each part is redone only when its inputs change.
import { COUNT, WEIGHT, createGraph } from './boxes.js';
import { changeOf, comparisonOf, differenceSize, splitSides } from './change.js';
import { formatCount, formatTime } from './format.js';
import { matchMeter, matchNames, totalsUnder } from './matches.js';
import { parseRows, parseSteps, state } from './state.js';
import { functionsOfSteps, totalsKept } from './steps.js';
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
 * @property {number} unfiltered The weight of the root, were there no steps and all threads.
 * @property {import('./change.js').Comparison | null} comparison Set whenever there are two sides.
 * @property {boolean} isDifference Both are shown.
 * @property {Uint8Array | null} matches By symbol.
 * @property {string} searchError
 * @property {number} selected A symbol, or 0.
 */

export const model = /** @type {Model} */ ({});

/** @type {Map<string, {inputs: unknown[], value: any}>} */
const remembered = new Map();

/** @template T @param {string} name @param {unknown[]} inputs @param {() => T} compute @returns {T} */
export function remember(name, inputs, compute) {
	let entry = remembered.get(name);
	if (!entry || entry.inputs.some((input, at) => input !== inputs[at]))
		remembered.set(name, (entry = { inputs, value: compute() }));
	return entry.value;
}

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
	const { by, noinline, srcline, short, collapse } = state;
	const inputs = [profile, event, `${hides}`, by, noinline, srcline, short, collapse];
	[model.symbols, model.tree] = remember('tree', inputs, () => {
		const symbols = createSymbols(profile, {
			by: by.split(','),
			noInline: !!noinline,
			srcline: !!srcline,
			addrs: profile.settings.has('addrs'),
			short: !!short,
			hidden: functionsOfSteps(profile, hides),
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

/** @param {Float64Array} column */
function sumOfEvent(column) {
	const { event } = model.profile.totals;
	let sum = 0;
	for (let total = 0; total < column.length; total++)
		if (event[total] === model.event) sum += column[total];
	return sum;
}

function updateColumns() {
	const { profile, event } = model;
	const { range, versus, side, weight, unscaled } = state;
	const inputs = [profile, event, range, versus, side, weight, unscaled];
	const chosen = remember('columns', inputs, () => {
		const ranges = timeWeights(profile, state);
		const after = ranges ?? remember('sides', [profile], () => splitSides(profile));
		// Samples that all weigh nothing are still worth seeing.
		const bySamples =
			weight === 'samples' ||
			!remember('weighs', [profile, event], () => sumOfEvent(profile.totals.weight));
		let columns = [after, after.before].flatMap((weights) =>
			weights ? [bySamples ? weights.count : weights.weight, weights.count] : [],
		);
		const whole = columns.map(sumOfEvent);
		const normalize = !unscaled && (!!versus || profile.facts.has('baseline'));
		const groupSize = ranges
			? remember('groupSize', [profile, event], () => samplesPerStack(profile, event))
			: 1;
		const comparison = after.before && comparisonOf(whole, normalize, groupSize);
		const from = comparison && side === 'before' ? 2 : 0;
		if (side) columns = columns.slice(from, from + 2);
		return {
			columns,
			comparison,
			bySamples,
			unfiltered: whole[from],
			isDifference: columns.length > 2,
		};
	});
	Object.assign(model, chosen);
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

	const { tree, symbols, shown, columns, comparison } = model;
	model.fold = remember('fold', [tree, shown, columns], () => {
		const sums = columns.map((column) => sumTree(tree, column, shown));
		const size =
			comparison && model.isDifference
				? differenceSize(tree, sums, comparison)
				: sums[WEIGHT];
		return { tree, symbols, sums, size };
	});
	model.all = model.fold.sums.map(({ total }) => total[0]);
	model.filled = Math.min(1, countOf(model.all) / +setting('total', '0')) || 1;

	const found = remember('matches', [symbols, state.s, state.ignorecase], () =>
		state.s ? matchNames(symbols.name, state.s, !!state.ignorecase) : '',
	);
	model.matches = typeof found === 'string' ? null : found;
	model.searchError = typeof found === 'string' ? found : '';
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
	const name = `meter ${graph.upward} ${sum === graph.fold.size}`;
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

/** @param {number} weight In the unit of the event that is shown. */
export function formatWeight(weight) {
	const { unit, scale } = eventOf(model.event);
	if (model.bySamples) return `${formatCount(weight)} samples`;
	return unit === 'nanoseconds' ? formatTime(weight) : `${formatCount(weight / scale)} ${unit}`;
}

/** @param {number[]} amounts From WEIGHT on. @returns {number} Samples, or what folded text counted. */
export function countOf(amounts) {
	const { name, scale } = eventOf(model.event);
	return name || model.bySamples ? amounts[COUNT] : amounts[WEIGHT] / scale;
}

/** @param {number[]} amounts */
export function formatSamples(amounts) {
	return formatCount(countOf(amounts) * +setting('factor', '1'));
}

/** Whether weights say more than the counts of samples do. */
export function hasWeights() {
	return !model.bySamples && eventOf(model.event).unit !== 'samples';
}

/** @param {number[]} amounts Of a difference. */
export function changeIn(amounts) {
	return changeOf(/** @type {import('./change.js').Comparison} */ (model.comparison), amounts);
}

/** @param {number} frame */
export function imagePath(frame) {
	const { profile } = model;
	return profile.strings[profile.images.path[imageOfFrame(profile, frame)]];
}

/** @param {number} weight In few enough characters for a column. */
export function briefWeight(weight) {
	const { unit, scale } = eventOf(model.event);
	if (hasWeights() && unit === 'nanoseconds') return formatTime(weight);
	const value =
		(model.bySamples ? weight : weight / scale) * (hasWeights() ? 1 : +setting('factor', '1'));
	return value < 1e7
		? formatCount(value)
		: value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
}
